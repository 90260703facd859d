import { Button, Group, Paper, Stack, Text, Textarea } from '@mantine/core';
import { IconTrash } from '@tabler/icons-react';
import { useMutation } from '@tanstack/react-query';
import type { DatabaseEntry } from '@shared/entities/database';
import { messageOf } from '@shared/errors';
import { api, itemPath } from '../../api/client';
import { refresh } from '../../api/queries';
import { confirmDelete } from '../../ui/confirm';
import { IconButton } from '../../ui/icon-button';
import { attempt, toast } from '../../ui/toasts';

interface Props {
  source: string;
  entry: DatabaseEntry;
  /** Kept by the screen, since a card that scrolls out of view is not drawn. */
  draft?: string;
  onDraft(text?: string): void;
}

function parseEntry(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new Error(`This is not valid JSON: ${messageOf(error)}`);
  }
}

export function EntryCard({ source, entry: { key, value }, draft, onDraft }: Props) {
  const stored = JSON.stringify(value, null, 2) as string | undefined;
  const save = useMutation({
    async mutationFn() {
      await api.post(itemPath(source, key), parseEntry(draft!));
      await refresh(source);
      onDraft(undefined);
      toast('Entry updated', `Saved new settings for: ${key}`);
    },
  });
  async function remove() {
    if (!(await confirmDelete(key))) return;
    await api.get(`${itemPath(source, key)}/delete`);
    onDraft(undefined);
    await refresh(source);
  }
  function revert() {
    onDraft(undefined);
    save.reset();
  }

  return (
    <Paper component="article" aria-label={key} withBorder radius={8} p="sm">
      <Stack gap="xs">
        <Group gap="xs" wrap="nowrap" mih={30}>
          <Text fw={600} truncate flex={1} className="mono">
            {key}
          </Text>
          {draft !== undefined && (
            <Button variant="default" onClick={revert}>
              Revert
            </Button>
          )}
          {draft !== undefined && (
            <Button loading={save.isPending} onClick={() => save.mutate()}>
              Save
            </Button>
          )}
          {stored !== undefined && (
            <IconButton label={`Delete ${key}`} icon={IconTrash} onClick={() => attempt(remove)} />
          )}
        </Group>
        <Textarea
          aria-label={`Value of ${key}`}
          autosize
          minRows={3}
          maxRows={14}
          size="xs"
          spellCheck={false}
          classNames={{ input: 'mono' }}
          value={draft ?? stored}
          error={save.error?.message}
          onChange={({ currentTarget }) => onDraft(currentTarget.value === stored ? undefined : currentTarget.value)}
        />
      </Stack>
    </Paper>
  );
}
