import { lazy } from 'react';
import { joinPath } from '@shared/files/files';
import { useUrlParams } from '../../ui/url-params';

const FileDialog = lazy(() => import('./file-dialog'));

/** `?editFile=` opens a file above any admin screen. */
export function EditFileOverlay() {
  const [params, change] = useUrlParams();
  const path = joinPath(params.get('editFile') ?? '');
  return path && <FileDialog key={path} path={path} onClose={() => change({ editFile: undefined })} />;
}
