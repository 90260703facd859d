import { Textarea } from '@mantine/core';
import { useState } from 'react';
import { useInputProps, type FieldProps } from './form-context';

/** A value of any type, typed as JSON. Other text is kept as a string. */
export function JsonField(props: FieldProps) {
  const { value, onChange } = props;
  const input = useInputProps(props);
  const [typed, setTyped] = useState<{ text: string; isJson: boolean }>();
  function change(text: string) {
    try {
      onChange(text.trim() === '' ? undefined : JSON.parse(text));
      setTyped({ text, isJson: true });
    } catch {
      onChange(text);
      setTyped({ text, isJson: false });
    }
  }
  return (
    <Textarea
      {...input}
      autosize
      maxRows={16}
      spellCheck={false}
      classNames={{ input: 'mono' }}
      description={typed?.isJson === false ? 'This is not JSON, so it is kept as text.' : input.description}
      value={typed?.text ?? JSON.stringify(value, null, 2) ?? ''}
      onChange={(event) => change(event.currentTarget.value)}
      onBlur={() => setTyped(undefined)}
    />
  );
}
