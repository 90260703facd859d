import { Button, Stack, Textarea } from '@mantine/core';
import { useState } from 'react';
import { AppError } from '@shared/api/errors';
import { ErrorAlert } from '../../../ui/error-alert';
import { FormDialog } from '../../../ui/form-dialog';
import { useSubmit } from '../../../ui/use-submit';
import { addEntry } from '../use-order';
import classes from '../work-orders.module.css';

export type Remark = { type: 'note'; step?: string } | { type: 'byHand' | 'notDone'; step: string };

const WORDS = {
  note: { action: 'Add a note', label: 'Note', hint: undefined },
  byHand: {
    action: 'Mark as done by hand',
    label: 'Reason',
    hint: 'The report shows this as your word, and not as evidence.',
  },
  notDone: {
    action: 'Mark as not done',
    label: 'Reason',
    hint: 'What has counted for this step so far is withdrawn, and the report shows why.',
  },
};

interface Props {
  order: string;
  about: Remark;
  /** Of the step. */
  title?: string;
  onClose(): void;
}

export function EntryDialog({ order, about, title, onClose }: Props) {
  const [text, setText] = useState('');
  const { action, label, hint } = WORDS[about.type];
  const adding = useSubmit({ mutationFn: () => addEntry(order, { ...about, text }), onSuccess: onClose });
  const refusal = adding.error instanceof AppError && adding.error.extra.fieldErrors?.text?.join(', ');
  return (
    <FormDialog title={title ? `${action}: ${title}` : action} dirty={text !== ''} onClose={onClose}>
      <Stack
        component="form"
        onSubmit={(event) => {
          event.preventDefault();
          adding.mutate();
        }}
      >
        {adding.error && !refusal && <ErrorAlert error={adding.error} prefix="" />}
        <Textarea
          data-autofocus
          autosize
          minRows={3}
          size="md"
          label={label}
          description={hint}
          error={refusal}
          value={text}
          onChange={(event) => setText(event.target.value)}
        />
        <div className={classes.actions}>
          <Button type="submit" loading={adding.isPending}>
            Save
          </Button>
        </div>
      </Stack>
    </FormDialog>
  );
}
