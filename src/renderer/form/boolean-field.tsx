import { Switch } from '@mantine/core';
import { useInputProps, type FieldProps } from './form-context';

export function BooleanField(props: FieldProps) {
  const { label, value, onChange, locked, bare } = props;
  const { description, error } = useInputProps(props);
  return (
    <Switch
      {...(bare ? { 'aria-label': label } : { label })}
      description={description}
      error={error}
      py={8}
      checked={value === true}
      aria-readonly={locked}
      onChange={(event) => locked || onChange(event.currentTarget.checked)}
    />
  );
}
