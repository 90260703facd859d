import { TextInput, type TextInputProps } from '@mantine/core';
import { useState } from 'react';

type Props = Omit<TextInputProps, 'value' | 'onChange'> & { value: unknown; onChange(value: unknown): void };

/** Takes digits, dot and minus, and parses on blur or Enter. Text that is no number is passed on, for validation to name. */
export function NumberInput({ value, onChange, ...props }: Props) {
  const [typed, setTyped] = useState<string>();
  const [droppedComma, setDroppedComma] = useState(false);
  function parse() {
    if (typed === undefined) return;
    onChange(typed === '' ? undefined : Number.isNaN(Number(typed)) ? typed : Number(typed));
    setTyped(undefined);
  }
  return (
    <TextInput
      {...props}
      inputMode="decimal"
      autoComplete="off"
      // 1,5 would otherwise turn into 15 without a word.
      description={droppedComma ? 'The comma was left out. Use a dot for decimals.' : props.description}
      value={typed ?? (value == null ? '' : String(value))}
      onChange={({ currentTarget: { value: text } }) => {
        setDroppedComma((dropped) => text.includes(',') || (dropped && text !== '' && !text.includes('.')));
        setTyped(text.replace(/[^\d.-]/g, ''));
      }}
      onBlur={parse}
      onKeyDown={({ key }) => key === 'Enter' && parse()}
    />
  );
}
