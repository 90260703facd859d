import { Group, NativeSelect, TextInput } from '@mantine/core';
import { RANGES, type TimeRange } from '@shared/telemetry/time-range';

interface Props {
  value: TimeRange;
  onChange(value: TimeRange): void;
  size?: 'xs' | 'sm';
}

export function TimeRangeInput({ value, onChange, size = 'sm' }: Props) {
  return (
    <Group gap="xs" align="flex-end">
      <NativeSelect
        size={size}
        label="Time range"
        data={RANGES.map(({ value, label }) => ({ value, label }))}
        value={value.range}
        onChange={({ target }) => onChange({ ...value, range: target.value })}
      />
      {value.range === 'custom' && (
        <Group gap="xs">
          {(['from', 'to'] as const).map((end) => (
            <TextInput
              key={end}
              size={size}
              type="datetime-local"
              label={end === 'from' ? 'From (local time)' : 'To'}
              value={value[end]}
              onChange={({ target }) => onChange({ ...value, [end]: target.value })}
            />
          ))}
        </Group>
      )}
    </Group>
  );
}
