import { useNavigate, useParams } from 'react-router';
import { joinPath, parentOf } from '@shared/files/files';
import { Remote } from '../../ui/remote';
import { Screen } from '../../ui/screen';
import { useEscape } from '../../ui/use-escape';
import { useUrlParams } from '../../ui/url-params';
import { FileEditor } from './editor/file-editor';
import { fileScreenOf, useFileView } from './file-api';
import { FileBreadcrumbs } from './file-breadcrumbs';
import { FolderView } from './folder-view';

export default function FilesScreen() {
  const path = joinPath(useParams()['*'] ?? '');
  const view = useFileView(path);
  const navigate = useNavigate();
  const [params] = useUrlParams();
  useEscape(() => {
    const isHere = document.activeElement === document.body || document.activeElement?.closest('main');
    if (view.data?.type === 'file' && isHere) void navigate(fileScreenOf(parentOf(path)));
  });
  const frame = { title: path.split('/').at(-1) || 'Files', lead: <FileBreadcrumbs path={path} />, fill: true };

  if (!view.data)
    return (
      <Screen {...frame}>
        <Remote query={view}>{() => null}</Remote>
      </Screen>
    );
  if (view.data.type === 'folder') return <FolderView key={path} folder={view.data} frame={frame} />;
  return (
    <FileEditor key={path} file={view.data} isCovered={params.has('editFile')}>
      {(tools, body) => (
        <Screen {...frame} actions={tools}>
          {body}
        </Screen>
      )}
    </FileEditor>
  );
}
