import { Textarea } from '@mantine/core';
import { useState } from 'react';
import { useInputProps, type FieldProps } from './form-context';
import { typedJson } from '@shared/text/typed-values';

/** A value of any type, typed as JSON. Other text is kept as a string. */
export function JsonField(props: FieldProps) {
  const { value, onChange } = props;
  const input = useInputProps(props);
  const [typed, setTyped] = useState<{ text: string; note?: string }>();
  function change(text: string) {
    try {
      onChange(text.trim() === '' ? undefined : typedJson(text));
      setTyped({ text });
    } catch (error) {
      onChange(text);
      const cause = error instanceof RangeError ? 'A number here has too many digits' : 'This is not JSON';
      setTyped({ text, note: `${cause}, so it is kept as text.` });
    }
  }
  return (
    <Textarea
      {...input}
      autosize
      maxRows={16}
      spellCheck={false}
      classNames={{ input: 'mono' }}
      description={typed?.note ?? input.description}
      value={typed?.text ?? JSON.stringify(value, null, 2) ?? ''}
      onChange={(event) => change(event.currentTarget.value)}
      onBlur={() => setTyped(undefined)}
    />
  );
}
