import { Button, FileButton, Group, Progress, Text } from '@mantine/core';
import { IconFilePlus, IconFolderOpen, IconFolderPlus, IconUpload } from '@tabler/icons-react';
import { useState, type ComponentProps, type DragEvent } from 'react';
import { useNavigate } from 'react-router';
import type { FileView } from '@shared/files/files';
import { naturalOrder } from '@shared/text/name-lists';
import { useAssistantContext } from '../../ui/assistant-context';
import { dataEntry } from '../../ui/assistant-entries';
import { EmptyState } from '../../ui/empty-state';
import { Screen } from '../../ui/screen';
import { useSearchScope } from '../../ui/search-scope';
import { attempt } from '../../ui/toasts';
import { useUrlParams } from '../../ui/url-params';
import { askToCreate } from './file-actions';
import { fileScreenOf } from './file-api';
import { FileList } from './file-list';
import classes from './files.module.css';
import { droppedFiles, useUploads } from './use-uploads';

const carriesFiles = (event: DragEvent) => event.dataTransfer.types.includes('Files');

interface Props {
  folder: FileView;
  frame: Omit<ComponentProps<typeof Screen>, 'children'>;
}

export function FolderView({ folder: { path, items = [] }, frame }: Props) {
  const navigate = useNavigate();
  const { progress, upload } = useUploads();
  const [isDropTarget, setDropTarget] = useState(false);
  const search = useUrlParams()[0].get('search')?.toLowerCase() ?? '';
  useSearchScope('files');
  const shown = items
    .filter(({ name }) => name.toLowerCase().includes(search))
    .sort((a, b) => b.type.localeCompare(a.type) || naturalOrder(a.name, b.name));
  useAssistantContext(dataEntry(`folder:${path}`, 'This folder', shown));

  async function createFile() {
    const created = await askToCreate('file', path);
    if (created) await navigate(fileScreenOf(created));
  }
  const actions = (
    <>
      <Button variant="default" leftSection={<IconFolderPlus size={14} />} onClick={() => askToCreate('folder', path)}>
        New folder
      </Button>
      <Button variant="default" leftSection={<IconFilePlus size={14} />} onClick={createFile}>
        New file
      </Button>
      <FileButton
        // A fresh input each time, or choosing the same file again would be no change.
        key={String(!progress)}
        multiple
        onChange={(files) =>
          upload(
            path,
            files.map((file) => ({ path: file.name, file })),
          )
        }
      >
        {(props) => (
          <Button {...props} leftSection={<IconUpload size={14} />} disabled={progress !== undefined}>
            Upload
          </Button>
        )}
      </FileButton>
    </>
  );

  return (
    <Screen {...frame} count={shown.length} actions={actions}>
      {progress && (
        <Group px={20} py="xs" role="status" wrap="nowrap">
          <Text size="sm" truncate>
            Uploading {progress.name} ({progress.done + 1} of {progress.total})
          </Text>
          <Progress flex={1} animated aria-label="Upload" value={((progress.done + 0.5) / progress.total) * 100} />
          <Button variant="default" onClick={progress.cancel}>
            Cancel
          </Button>
        </Group>
      )}
      <div
        className={classes.dropZone}
        data-testid="drop-zone"
        data-target={isDropTarget || undefined}
        onDragOver={(event) => {
          if (!carriesFiles(event)) return;
          event.preventDefault();
          setDropTarget(true);
        }}
        onDragLeave={() => setDropTarget(false)}
        onDrop={(event) => {
          if (!carriesFiles(event)) return;
          event.preventDefault();
          setDropTarget(false);
          void attempt(async () => upload(path, await droppedFiles(event.dataTransfer)));
        }}
      >
        {shown.length > 0 ? (
          <FileList entries={shown} />
        ) : (
          <EmptyState
            icon={IconFolderOpen}
            title={search ? 'No files match' : 'This folder is empty'}
            hint={
              search ? 'The search looks at names in this folder.' : 'Drop files or folders here, or make a new one.'
            }
          />
        )}
      </div>
    </Screen>
  );
}
