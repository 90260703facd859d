import { Textarea, type TextareaProps } from '@mantine/core';
import { useState } from 'react';
import { badRequest, messageOf } from '@shared/api/errors';
import { tagFaults } from '@shared/definitions/esphome/faults';
import { valueIn } from '@shared/definitions/esphome/field';
import { fromYamlText, toYamlText } from '@shared/definitions/esphome/json-values';
import { sameValue } from '@shared/values';
import { useInvalid } from '../editor/use-invalid';

type Props = Omit<TextareaProps, 'value' | 'onChange'> & { value: unknown; onChange(value: unknown): void };

/** For a setting whose form ESPHome's schema does not give. Text that does not parse stays here, with the reason, and holds up a save. */
export function YamlInput({ value, onChange, error, ...props }: Props) {
  const [typed, setTyped] = useState<{ text: string; mistake?: string }>();
  useInvalid('setting', typed?.mistake && `${String(props.label)}: ${typed.mistake}`);
  function type(text: string) {
    try {
      const next = fromYamlText(text);
      const added = tagFaults(next).find(({ path }) => !sameValue(valueIn(next, path), valueIn(value, path)));
      if (added) throw badRequest(added.message);
      onChange(next);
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
