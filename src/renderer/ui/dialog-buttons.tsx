import { Button, Group, type GroupProps } from '@mantine/core';

/** The row at the foot of a dialog: Cancel, then what the dialog is for. */
export function DialogButtons({ onCancel, children, ...group }: GroupProps & { onCancel(): void }) {
  return (
    <Group justify="flex-end" gap="xs" {...group}>
      <Button variant="default" onClick={() => onCancel()}>
        Cancel
      </Button>
      {children}
    </Group>
  );
}
