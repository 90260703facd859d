import { Button } from '@mantine/core';
import { IconCheck, IconNote } from '@tabler/icons-react';
import { useState, type FormEvent } from 'react';
import type { NewEntry } from '@shared/api/routes/work-orders';
import type { Step } from '@shared/entities/work-order';
import { NumberInput } from '../../../form/number-input';
import { ErrorAlert } from '../../../ui/error-alert';
import { useUnsavedGuard } from '../../../ui/unsaved-work';
import { useSubmit } from '../../../ui/use-submit';
import { addEntry } from '../use-order';
import classes from '../work-orders.module.css';
import { PhotoButton } from './photo-button';

interface Props {
  order: string;
  step: Step;
  onNote(): void;
  onRead(): void;
}

/** Takes what a step of one's own asks for. */
export function OwnActions({ order, step: { id: step, kind, unit }, onNote, onRead }: Props) {
  const [value, setValue] = useState<unknown>();
  const [wasRefused, setRefused] = useState(false);
  const [saves, setSaves] = useState(0);
  useUnsavedGuard(value !== undefined);
  const adding = useSubmit({
    mutationFn: (entry: NewEntry) => addEntry(order, entry),
    onSuccess() {
      setValue(undefined);
      setSaves(saves + 1);
      onRead();
    },
  });

  function saveReading(event: FormEvent) {
    event.preventDefault();
    setRefused(typeof value !== 'number');
    if (typeof value === 'number') adding.mutate({ type: 'reading', step, value });
  }

  return (
    <>
      {adding.error && <ErrorAlert error={adding.error} prefix="" />}
      {kind === 'reading' ? (
        <form className={classes.actions} onSubmit={saveReading}>
          <NumberInput
            key={saves}
            size="md"
            className={classes.reading}
            aria-label={unit ? `Reading in ${unit}` : 'Reading'}
            placeholder={unit ? `Reading in ${unit}` : 'Reading'}
            error={wasRefused && typeof value !== 'number' && 'Type a number'}
            value={value}
            onChange={setValue}
          />
          <Button type="submit" loading={adding.isPending}>
            Save
          </Button>
        </form>
      ) : (
        <div className={classes.actions}>
          {kind === 'tick' && (
            <Button
              leftSection={<IconCheck size={16} />}
              loading={adding.isPending}
              onClick={() => adding.mutate({ type: 'tick', step })}
            >
              Tick
            </Button>
          )}
          {kind === 'note' && (
            <Button leftSection={<IconNote size={16} />} onClick={onNote}>
              Write the note
            </Button>
          )}
          {kind === 'photo' && <PhotoButton order={order} step={step} />}
        </div>
      )}
    </>
  );
}
