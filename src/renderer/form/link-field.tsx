import { Select } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { useState } from 'react';
import { useApi, useAuthStatus } from '../api/queries';
import { useInputProps, type FieldProps } from './form-context';
import { TextField } from './text-field';

const TYPING_PAUSE_MS = 150;

/** Picks a record by its title. The core does the searching, since the list may be long. */
export function LinkField(props: FieldProps) {
  const { schema, value, onChange, required } = props;
  const input = useInputProps(props);
  const isSignedIn = Boolean(useAuthStatus().data?.user);
  const id = value == null ? '' : String(value);
  const [typed, setTyped] = useState('');
  const [search] = useDebouncedValue(typed, TYPING_PAUSE_MS);
  const { data = [], error } = useApi('GET links/:list', {
    params: { list: schema.refersTo },
    query: { id, search },
    enabled: isSignedIn,
    keepPrevious: true,
  });
  if (!isSignedIn) return <TextField {...props} />;

  const choices = id === '' || data.some((choice) => choice.id === id) ? data : [{ id, title: id }, ...data];
  const options = choices.map((choice) => ({
    value: choice.id,
    label: choices.some((other) => other !== choice && other.title === choice.title)
      ? `${choice.title} (${choice.id})`
      : choice.title,
  }));
  return (
    <Select
      {...input}
      searchable
      error={input.error ?? error?.message}
      data={options}
      nothingFoundMessage="Nothing to choose"
      allowDeselect={false}
      clearable={!required && schema.default === undefined}
      value={id || null}
      onChange={(chosen) => onChange(chosen ?? undefined)}
      onInput={(event) => setTyped(event.currentTarget.value)}
      onDropdownClose={() => setTyped('')}
      autoSelectOnBlur
    />
  );
}
