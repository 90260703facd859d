import { Button, Group, Stack } from '@mantine/core';
import { IconListSearch } from '@tabler/icons-react';
import { useMutation } from '@tanstack/react-query';
import { useState } from 'react';
import { esphomeBoards } from '@shared/definitions/boards/esphome-boards';
import { api } from '../../api/client';
import { refresh } from '../../api/queries';
import { FormDialog } from '../../ui/form-dialog';
import { toast, toastError } from '../../ui/toasts';
import { BoardSelect } from './board-select';
import { NO_HARDWARE } from './use-hardware';

/** Stores one of ESPHome's boards before any definition uses it, as a start for one with its real layout. */
export function AddEsphomeBoard() {
  const [isOpen, setOpen] = useState(false);
  const [name, setName] = useState<string | null>(null);
  const { mutate, isPending } = useMutation({
    mutationFn: () =>
      api('POST esphomeboards/:id', { params: { id: esphomeBoards().find((board) => board.name === name)!.id } }),
    onError: (error) => toastError(error, 'Not added'),
    onSuccess({ id }) {
      toast('Device board added', id);
      void refresh('deviceboards');
      setOpen(false);
      setName(null);
    },
  });

  return (
    <>
      <Button variant="default" leftSection={<IconListSearch size={16} />} onClick={() => setOpen(true)}>
        ESPHome's boards
      </Button>
      {isOpen && (
        <FormDialog title="Add one of ESPHome's boards" onClose={() => setOpen(false)}>
          <Stack>
            <BoardSelect
              data-autofocus
              label="Board"
              description="It comes as a list of named pins, which you can put in their real order. A definition can also pick it directly."
              stored={NO_HARDWARE}
              value={name}
              onChange={setName}
            />
            <Group justify="end">
              <Button disabled={name === null} loading={isPending} onClick={() => mutate()}>
                Add the board
              </Button>
            </Group>
          </Stack>
        </FormDialog>
      )}
    </>
  );
}
