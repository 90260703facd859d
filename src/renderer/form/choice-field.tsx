import { MultiSelect, Select } from '@mantine/core';
import { useInputProps, type FieldProps } from './form-context';
import { useOptions } from './use-options';

const OPTIONS_SHOWN = 200;

/** A dropdown for one value, or for several if the field is a list. */
export function ChoiceField(props: FieldProps) {
  const { schema, value, onChange, required } = props;
  const input = useInputProps(props);
  const { options, error } = useOptions(props);
  const held = [value ?? []].flat();
  // What the record holds stays on show even if it is no longer on offer.
  const byText = new Map([...options, ...held].map((option) => [String(option), option]));
  const shared = {
    ...input,
    error: input.error ?? error,
    data: [...byText.keys()],
    limit: OPTIONS_SHOWN,
    searchable: byText.size > 8,
    nothingFoundMessage: 'Nothing to choose',
  };

  if (schema.type === 'array') {
    return (
      <MultiSelect
        {...shared}
        value={held.map(String)}
        onChange={(texts) => onChange(texts.map((text) => byText.get(text)))}
      />
    );
  }
  return (
    <Select
      {...shared}
      allowDeselect={false}
      clearable={!required && schema.default === undefined}
      value={value == null ? null : String(value)}
      onChange={(text) => onChange(text === null ? undefined : byText.get(text))}
    />
  );
}
