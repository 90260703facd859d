import { Button, Group, Paper, Stack, Text, Textarea } from '@mantine/core';
import { IconTrash } from '@tabler/icons-react';
import type { DatabaseEntry } from '@shared/entities/database';
import { AppError } from '@shared/api/errors';
import { valueAt } from '@shared/records/search';
import { api, itemPath } from '../../api/client';
import { refresh } from '../../api/queries';
import { ConflictPanel } from '../../form/conflict-panel';
import { typedJson } from '@shared/text/typed-values';
import { confirmDelete } from '../../ui/confirm';
import { IconButton } from '../../ui/icon-button';
import { attempt, toast } from '../../ui/toasts';
import { useSubmit } from '../../ui/use-submit';
import { asMembers, entryText, fromMembers, rebased, type EntryDraft, type StoredEntry } from './entry-draft';

interface Props {
  database: string;
  entry: DatabaseEntry & StoredEntry;
  /** Kept by the screen, since a card that scrolls out of view is not drawn. */
  draft?: EntryDraft;
  onDraft(draft?: EntryDraft): void;
}

function valueIn(text: string): unknown {
  try {
    return typedJson(text);
  } catch {
    return undefined;
  }
}

export function EntryCard({ database, entry: { key, value, revision }, draft, onDraft }: Props) {
  const params = { name: database, key };
  const stored = entryText(value);
  async function saveOver(edited: EntryDraft): Promise<void> {
    const ours = typedJson(edited.text);
    try {
      await api('POST databases/:name/:key', { params, query: { revision: edited.base.revision }, body: ours });
    } catch (error) {
      if (!(error instanceof AppError && error.code === 'conflict')) throw error;
      const next = rebased(edited, ours, valueAt(error.extra, 'details.current') as StoredEntry);
      return next.conflict ? onDraft(next) : saveOver(next);
    }
    await refresh(itemPath('databases', database));
    onDraft(undefined);
    toast('Entry updated', `Saved new settings for: ${key}`);
  }
  const save = useSubmit({ mutationFn: () => saveOver(draft!) });
  const type = (text: string) => onDraft(text === stored ? undefined : { base: { value, revision }, ...draft, text });
  const conflict = draft?.conflict;
  async function remove() {
    if (!(await confirmDelete(key))) return;
    await api('GET databases/:name/:key/delete', { params });
    onDraft(undefined);
    await refresh(itemPath('databases', database));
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
        {conflict && (
          <ConflictPanel
            conflict={conflict}
            schema={{}}
            value={asMembers(valueIn(draft.text) ?? conflict.ours, conflict.isWhole)}
            onChange={(members) => onDraft({ ...draft, text: entryText(fromMembers(members, conflict.isWhole))! })}
          />
        )}
        <Textarea
          aria-label={`Value of ${key}`}
          autosize
          minRows={3}
          maxRows={14}
          size="xs"
          spellCheck={false}
          classNames={{ input: 'mono' }}
          value={draft?.text ?? stored}
          error={save.error?.message}
          onChange={({ currentTarget }) => type(currentTarget.value)}
        />
      </Stack>
    </Paper>
  );
}
