import { Button, TextInput } from '@mantine/core';
import { useState } from 'react';
import { DialogButtons } from './dialog-buttons';
import { Form } from './form';
import { useSubmit } from './use-submit';

export interface NameQuestion {
  label: string;
  hint?: string;
  initial?: string;
  confirm?: string;
  /** Runs before the dialog closes. What it throws is shown under the input. */
  accept?(name: string): unknown;
}

export function NameForm({
  label,
  hint,
  initial = '',
  confirm = 'Add',
  accept,
  onDone,
}: NameQuestion & { onDone(name?: string): void }) {
  const [text, setText] = useState(initial);
  const name = text.trim();
  const submit = useSubmit({ mutationFn: async () => accept?.(name), onSuccess: () => onDone(name) });
  return (
    <Form onSubmit={submit.mutate}>
      <TextInput
        label={label}
        description={hint}
        data-autofocus
        value={text}
        error={submit.error?.message}
        onChange={(event) => setText(event.currentTarget.value)}
      />
      <DialogButtons mt="md" onCancel={onDone}>
        <Button type="submit" disabled={name === ''} loading={submit.isPending}>
          {confirm}
        </Button>
      </DialogButtons>
    </Form>
  );
}
