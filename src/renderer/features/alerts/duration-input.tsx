import { Group, Select, type TextInputProps } from '@mantine/core';
import { useState } from 'react';
import { TIME_UNITS, timeUnitOf } from '@shared/alerts/wording';
import { NumberInput } from '../../form/number-input';

type Props = Omit<TextInputProps, 'value' | 'onChange'> & { value: unknown; onChange(seconds: unknown): void };

const UNITS = TIME_UNITS.toReversed().map(([unit, size]) => ({ value: String(size), label: `${unit}s` }));

/** A number of seconds, typed in any unit. */
export function DurationInput({ value, onChange, ...input }: Props) {
  const [size, setSize] = useState<number>(() => (value ? timeUnitOf(Number(value))[1] : 60));
  const count = typeof value === 'number' ? value / size : value;
  const change = (next: unknown, unit: number) =>
    onChange(typeof next === 'number' ? Math.round(next * unit * 1000) / 1000 : next);
  return (
    <NumberInput
      {...input}
      value={count}
      onChange={(next) => change(next, size)}
      styles={{ wrapper: { flex: 1 } }}
      inputContainer={(box) => (
        <Group wrap="nowrap" gap="xs" align="flex-start">
          {box}
          <Select
            aria-label="Unit of time"
            w={110}
            data={UNITS}
            allowDeselect={false}
            readOnly={input.readOnly}
            variant={input.variant}
            value={String(size)}
            onChange={(next) => {
              setSize(Number(next));
              change(count, Number(next));
            }}
          />
        </Group>
      )}
    />
  );
}
