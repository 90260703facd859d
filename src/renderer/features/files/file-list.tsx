import { Menu, Text } from '@mantine/core';
import {
  IconDownload,
  IconFile,
  IconFolderFilled,
  IconFolderSymlink,
  IconPencil,
  IconTrash,
} from '@tabler/icons-react';
import { useVirtualizer } from '@tanstack/react-virtual';
import { useState, type DragEvent } from 'react';
import { Link } from 'react-router';
import { joinPath, type FileEntry } from '@shared/files/files';
import { ActionMenu } from '../../data-view/action-menu';
import type { Action } from '../../data-view/data-view-options';
import { formatBytes, formatDate } from '../../ui/format';
import { attempt } from '../../ui/toasts';
import { askToDelete, askToMove, askToRename, moveFile } from './file-actions';
import { downloadFile, fileScreenOf } from './file-api';
import classes from './files.module.css';

const ROW_HEIGHT = 40;

const ACTIONS: Action<FileEntry>[] = [
  {
    label: 'Download',
    icon: IconDownload,
    run: ({ path }) => downloadFile(path),
    visible: ({ type }) => type === 'file',
  },
  { label: 'Rename', icon: IconPencil, run: askToRename },
  { label: 'Move', icon: IconFolderSymlink, run: askToMove },
];

export function FileList({ entries }: { entries: FileEntry[] }) {
  const [scroller, setScroller] = useState<HTMLDivElement | null>(null);
  const [dragged, setDragged] = useState<FileEntry>();
  const virtual = useVirtualizer({
    count: entries.length,
    getScrollElement: () => scroller,
    estimateSize: () => ROW_HEIGHT,
    overscan: 12,
  });
  const takesDrop = ({ type, path }: FileEntry) =>
    dragged && type === 'folder' && dragged.path !== path
      ? {
          'data-takes-drop': true,
          onDragOver: (event: DragEvent) => event.preventDefault(),
          onDrop(event: DragEvent) {
            event.preventDefault();
            void attempt(() => moveFile(dragged.path, joinPath(path, dragged.name)));
          },
        }
      : undefined;

  return (
    <div ref={setScroller} className={classes.scroller}>
      <ul className={classes.list} style={{ height: virtual.getTotalSize() }} aria-label="Files">
        {virtual.getVirtualItems().map(({ index, start }) => {
          const entry = entries[index]!;
          const { name, path, type, size, modified } = entry;
          const Picture = type === 'folder' ? IconFolderFilled : IconFile;
          return (
            <li key={path} className={classes.row} style={{ top: start, height: ROW_HEIGHT }} {...takesDrop(entry)}>
              <Link
                to={fileScreenOf(path)}
                onDragStart={() => setDragged(entry)}
                onDragEnd={() => setDragged(undefined)}
              >
                <Picture size={16} data-type={type} />
                <Text span inherit truncate>
                  {name}
                </Text>
              </Link>
              <Text size="xs" c="dimmed">
                {type === 'file' && formatBytes(size)}
              </Text>
              <Text size="xs" c="dimmed" visibleFrom="sm" w={140} ta="right">
                {formatDate(modified)}
              </Text>
              <ActionMenu label={`Actions for ${name}`} target={entry} actions={ACTIONS}>
                <Menu.Item
                  color="red"
                  leftSection={<IconTrash size={14} />}
                  onClick={() => attempt(() => askToDelete(entry))}
                >
                  Delete
                </Menu.Item>
              </ActionMenu>
            </li>
          );
        })}
      </ul>
    </div>
  );
}
