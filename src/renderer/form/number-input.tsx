import { TextInput, type TextInputProps } from '@mantine/core';
import { useState } from 'react';
import { typedNumber } from '@shared/text/typed-values';

type Props = Omit<TextInputProps, 'value' | 'onChange'> & { value: unknown; onChange(value: unknown): void };

/** Hands over its value at each key. Text that is no number is passed on as it is, so that a save is refused. */
export function NumberInput({ value, onChange, onBlur, error, ...props }: Props) {
  const [typed, setTyped] = useState<string>();
  const reading = typeof value === 'string' && value !== '' ? typedNumber(value) : undefined;
  // A lone "-" is on its way to a number, so it is not refused while the typing goes on.
  const refusal = reading && 'refusal' in reading && (typed === undefined || error) && reading.refusal;
  function type(text: string) {
    const number = typedNumber(text);
    setTyped(text);
    onChange(text.trim() === '' ? undefined : 'value' in number ? number.value : text);
  }
  return (
    <TextInput
      {...props}
      inputMode="decimal"
      autoComplete="off"
      error={refusal || error}
      value={typed ?? (value == null ? '' : String(value))}
      onChange={(event) => type(event.currentTarget.value)}
      onBlur={(event) => {
        setTyped(undefined);
        onBlur?.(event);
      }}
    />
  );
}
