import { Anchor, Group, Text } from '@mantine/core';
import { IconFolderSymlink } from '@tabler/icons-react';
import { useEffect } from 'react';
import { Link } from 'react-router';
import { AppError } from '@shared/api/errors';
import type { FolderLink } from '@shared/entities/device-definition';
import { folderPath } from '@shared/folders/paths';
import { notificationsOf, useApi } from '../../../api/queries';
import { useEditor, useEditorStore } from './editor-store';
import { followFolder } from './linked-draft';

/** Says which file the editor writes to, and keeps the draft in step with it. */
export function LinkedBar({ linked, isSaving }: { linked: FolderLink; isSaving: boolean }) {
  const store = useEditorStore();
  const name = useEditor(({ draft }) => draft.name);
  const revision = useEditor((state) => state.revision!);
  // What does not parse is only in its form, which must keep it.
  const isTyping = useEditor(({ invalid }) => Object.values(invalid).some(Boolean));
  const { data: stored } = useApi('GET devicedefinitions/:id', {
    params: { id: name },
    live: notificationsOf('devicedefinitions'),
  });
  const isBehind = stored !== undefined && stored._revision > revision;
  useEffect(() => {
    try {
      if (isBehind && !isTyping && !isSaving) followFolder(store, stored);
    } catch (error) {
      // The save names the clash.
      if (!(error instanceof AppError)) throw error;
    }
  }, [store, stored, isBehind, isTyping, isSaving]);
  const note = isBehind && !isSaving ? 'It has changed in the folder too. Saving shows both versions.' : linked.problem;

  return (
    <Group gap={6} px={12} py={4} bg="var(--surface-sunken)" style={{ borderBottom: 'var(--hairline)' }}>
      <IconFolderSymlink size={14} aria-hidden />
      <Text size="xs">
        Saving writes to{' '}
        <Anchor
          component={Link}
          inherit
          underline="always"
          className="mono"
          to={folderPath(linked.folder, linked.path)}
        >
          {linked.path}
        </Anchor>{' '}
        in the linked folder {linked.folder}.
      </Text>
      <Text size="xs" c="var(--mantine-color-error)" role="status">
        {note}
      </Text>
    </Group>
  );
}
