import { Autocomplete, Text } from '@mantine/core';
import { useInputProps, type FieldProps } from '../../form/form-context';

/** A text with suggestions, each perhaps with a title that is searched too. What is not suggested may be typed. */
export function SuggestedField({ options, ...props }: FieldProps & { options: [value: string, title?: string][] }) {
  const titles = new Map(options as [string, string | undefined][]);
  const value = String(props.value ?? '');
  const isFound = (each: string) => `${each} ${titles.get(each) ?? ''}`.toLowerCase().includes(value.toLowerCase());
  return (
    <Autocomplete
      {...useInputProps(props)}
      classNames={{ input: 'mono' }}
      data={[...titles.keys()].filter((each) => titles.has(value) || isFound(each)).slice(0, 200)}
      filter={({ options: all }) => all}
      renderOption={({ option }) => (
        <div>
          {titles.get(option.value)}
          <Text size="xs" ff="monospace">
            {option.value}
          </Text>
        </div>
      )}
      value={value}
      onChange={(text) => props.onChange(text || undefined)}
    />
  );
}
