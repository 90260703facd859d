import { Text } from '@mantine/core';
import { modals } from '@mantine/modals';
import type { ReactNode } from 'react';

interface Question {
  title: string;
  note?: ReactNode;
  confirm: string;
  cancel?: string;
  danger?: boolean;
}

/** Asks a yes-or-no question. Closing the dialog is a no. */
export function confirm({ title, note, confirm: yes, cancel = 'Cancel', danger = true }: Question): Promise<boolean> {
  return new Promise((resolve) => {
    modals.openConfirmModal({
      title,
      zIndex: 300,
      centered: true,
      children: note && (
        <Text component="div" size="sm" c="dimmed">
          {note}
        </Text>
      ),
      labels: { confirm: yes, cancel },
      confirmProps: { color: danger ? 'red' : undefined },
      cancelProps: { 'data-autofocus': true },
      onConfirm: () => resolve(true),
      onClose: () => resolve(false),
    });
  });
}

export const confirmDelete = (note?: ReactNode) =>
  confirm({ title: 'Are you sure want to delete this item?', note, confirm: 'Delete' });

export const confirmDiscard = () =>
  confirm({
    title: 'Are you sure you want to leave?',
    note: 'All unsaved changes will be lost',
    confirm: 'Discard',
    cancel: 'Keep editing',
  });
