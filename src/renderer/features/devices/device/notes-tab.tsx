import { Button, Group, Paper, Stack, Text, Textarea } from '@mantine/core';
import { IconPencil, IconTrash } from '@tabler/icons-react';
import { useState } from 'react';
import { permits } from '@shared/accounts/permissions';
import { describeEntity } from '@shared/entities/describe';
import { deviceNoteEntity, type DeviceNote } from '@shared/entities/device-note';
import { api } from '../../../api/client';
import { refresh, useAuthStatus, useList } from '../../../api/queries';
import { ItemDialog } from '../../../data-view/item-dialog';
import { confirmDelete } from '../../../ui/confirm';
import { ErrorAlert } from '../../../ui/error-alert';
import { formatDate } from '../../../ui/format';
import { IconButton } from '../../../ui/icon-button';
import { OnlyFor } from '../../../ui/only-for';
import { Remote } from '../../../ui/remote';
import { attempt } from '../../../ui/toasts';
import { useUnsavedGuard } from '../../../ui/unsaved-work';
import { useSubmit } from '../../../ui/use-submit';

const NOTES = describeEntity(deviceNoteEntity);

async function remove({ id }: DeviceNote): Promise<void> {
  if (!(await confirmDelete('The trash keeps the note.'))) return;
  await api('POST devicenotes/:id/delete', { params: { id } });
  await refresh(NOTES.name);
}

export function NotesTab({ name }: { name: string }) {
  const [text, setText] = useState('');
  const [edited, setEdited] = useState<string>();
  const query = { search: `device:${name}`, all: true, orderBy: 'created', orderDirection: 'desc' as const };
  const notes = useList('devicenotes', query);
  const add = useSubmit({
    mutationFn: () => api('POST devicenotes', { body: { device: name, text } }),
    onSuccess() {
      setText('');
      return refresh(NOTES.name);
    },
  });
  const user = useAuthStatus().data?.user ?? undefined;
  const mayChange = (note: DeviceNote) => permits(note.user === user?.username ? 'writeNotes' : 'admin', user);
  useUnsavedGuard(text.trim() !== '', 'tab');

  return (
    <Stack gap="xs" maw={720}>
      <OnlyFor access="writeNotes">
        <Textarea
          aria-label="New note"
          placeholder="What was found, and what was done"
          autosize
          minRows={2}
          value={text}
          onChange={(event) => setText(event.target.value)}
        />
        {add.error && <ErrorAlert error={add.error} />}
        <Group>
          <Button disabled={!text.trim()} loading={add.isPending} onClick={() => add.mutate()}>
            Add note
          </Button>
        </Group>
      </OnlyFor>
      <Remote query={notes}>
        {({ items }) =>
          items.length === 0 ? (
            <Text size="sm" c="dimmed">
              No notes yet. They travel with the device in field kits.
            </Text>
          ) : (
            items.map((note) => (
              <Paper key={note.id} component="article" withBorder px="sm" py={6} style={{ overflowWrap: 'anywhere' }}>
                <Group gap={2} wrap="nowrap">
                  <Text size="xs" c="dimmed" mr="auto">
                    {formatDate(note.created)} · {note.user}
                  </Text>
                  {mayChange(note) && (
                    <>
                      <IconButton label="Edit the note" icon={IconPencil} onClick={() => setEdited(note.id)} />
                      <IconButton
                        label="Delete the note"
                        icon={IconTrash}
                        onClick={() => attempt(() => remove(note))}
                      />
                    </>
                  )}
                </Group>
                <Text size="sm" style={{ whiteSpace: 'pre-wrap' }}>
                  {note.text}
                </Text>
              </Paper>
            ))
          )
        }
      </Remote>
      {edited && <ItemDialog entity={NOTES} id={edited} onClose={() => setEdited(undefined)} />}
    </Stack>
  );
}
