import { Textarea, type TextareaProps } from '@mantine/core';
import { useState } from 'react';
import { messageOf } from '@shared/api/errors';
import { fromYamlText, toYamlText } from '@shared/devices/esphome/json-values';

type Props = Omit<TextareaProps, 'value' | 'onChange'> & { value: unknown; onChange(value: unknown): void };

/** For a setting whose form ESPHome's schema does not give. Text that does not parse stays here, with the reason. */
export function YamlInput({ value, onChange, error, ...props }: Props) {
  const [typed, setTyped] = useState<{ text: string; mistake?: string }>();
  function type(text: string) {
    try {
      onChange(fromYamlText(text));
      setTyped({ text });
    } catch (failure) {
      setTyped({ text, mistake: `Not kept. ${messageOf(failure)}` });
    }
  }
  return (
    <Textarea
      {...props}
      autosize
      maxRows={14}
      spellCheck={false}
      placeholder={props.placeholder ?? 'As in YAML'}
      classNames={{ input: 'mono' }}
      error={typed?.mistake ?? error}
      value={typed?.text ?? toYamlText(value)}
      onChange={(event) => type(event.currentTarget.value)}
      onBlur={() => !typed?.mistake && setTyped(undefined)}
    />
  );
}
