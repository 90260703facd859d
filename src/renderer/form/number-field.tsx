import { Group, Slider } from '@mantine/core';
import { useInputProps, type FieldProps } from './form-context';
import { NumberInput } from './number-input';

/** zod gives every integer the safe range as its bounds, which nobody chose. */
const chosen = (bound?: number) =>
  bound !== undefined && Math.abs(bound) < Number.MAX_SAFE_INTEGER ? bound : undefined;

export function NumberField(props: FieldProps) {
  const { schema, value, onChange, label, locked } = props;
  const input = useInputProps(props);
  const [min, max] = [chosen(schema.minimum), chosen(schema.maximum)];
  if (min === undefined || max === undefined || min === max)
    return <NumberInput {...input} value={value} onChange={onChange} />;

  const fine = Math.min(1, 10 ** Math.floor(Math.log10((max - min) / 100)));
  return (
    <NumberInput
      {...input}
      value={value}
      onChange={onChange}
      styles={{ wrapper: { width: 84, flex: 'none' } }}
      inputContainer={(box) => (
        <Group wrap="nowrap" gap="sm">
          <Slider
            flex={1}
            size="sm"
            min={min}
            max={max}
            step={schema.multipleOf ?? (schema.type === 'integer' ? 1 : fine)}
            value={typeof value === 'number' ? value : min}
            onChange={onChange}
            disabled={locked}
            thumbLabel={`${label} slider`}
          />
          {box}
        </Group>
      )}
    />
  );
}
