import { Button, Group, Stack } from '@mantine/core';
import { ErrorAlert } from '../../ui/error-alert';
import { Form } from '../../ui/form';
import { FormDialog, type FormDialogProps } from '../../ui/form-dialog';
import { useSubmit } from '../../ui/use-submit';

/** Fields with a Save button. It closes once `onSave` has resolved, and else shows why not. */
export function SaveDialog({ onSave, children, ...dialog }: FormDialogProps & { onSave(): Promise<void> }) {
  const save = useSubmit({ mutationFn: onSave, onSuccess: dialog.onClose });
  return (
    <FormDialog {...dialog}>
      <Form onSubmit={save.mutate}>
        <Stack gap="sm">
          {children}
          {save.error && <ErrorAlert error={save.error} prefix="" />}
          <Group justify="flex-end">
            <Button type="submit" loading={save.isPending}>
              Save
            </Button>
          </Group>
        </Stack>
      </Form>
    </FormDialog>
  );
}
