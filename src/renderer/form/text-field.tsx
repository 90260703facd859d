import { Autocomplete, PasswordInput, Textarea, TextInput } from '@mantine/core';
import { SECRET_MASK } from '@shared/entities/entity';
import { formatDate } from '../ui/format';
import { useFormState, useInputProps, type FieldProps } from './form-context';

export function TextField(props: FieldProps) {
  const { schema, value, onChange, required, locked } = props;
  const { mode } = useFormState();
  const text = value == null ? '' : String(value);
  // Emptied, a field with a default must stay empty rather than fall back to it.
  const change = (typed: string) =>
    onChange(typed === '' && (schema.writeOnly || (!required && schema.default === undefined)) ? undefined : typed);
  const shared = {
    ...useInputProps(props),
    value: text && locked && schema.format === 'date-time' ? formatDate(text) : text,
    classNames: schema.monospace ? { input: 'mono' } : undefined,
    spellCheck: false,
  };

  if (schema.secret) {
    // The mask is no text to edit. Sent back, it stands for the stored secret.
    const isHidden = text === SECRET_MASK;
    return (
      <PasswordInput
        {...shared}
        autoComplete="new-password"
        {...(isHidden && { value: '' })}
        placeholder={
          isHidden
            ? 'Hidden. Type to replace it'
            : schema.writeOnly && mode === 'edit'
              ? 'Leave empty to keep it'
              : undefined
        }
        onChange={(event) => change(event.currentTarget.value)}
      />
    );
  }
  if (schema.multiline)
    return (
      <Textarea {...shared} autosize minRows={3} maxRows={16} onChange={(event) => change(event.currentTarget.value)} />
    );
  if (schema.examples) return <Autocomplete {...shared} data={schema.examples.map(String)} onChange={change} />;
  return <TextInput {...shared} autoComplete="off" onChange={(event) => change(event.currentTarget.value)} />;
}
