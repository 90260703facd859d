import { Autocomplete, Button, Group, Stack, TextInput } from '@mantine/core';
import { IconPlus, IconTrash } from '@tabler/icons-react';
import { useState } from 'react';
import { capitalise } from '@shared/text/capitalise';
import { IconButton } from '../../../ui/icon-button';

interface Props<T> {
  noun: string;
  suggested: string[];
  initial?: Record<string, T | null>;
  read(text: string): { value: T } | { refusal: string };
  /** `null` stands for an empty value, which is the default. */
  onChange(values?: Record<string, T | null>): void;
}

/** Rows of a name and its new value, for settings or substitutions. */
export function NamedValues<T>({ noun, suggested, initial = {}, read, onChange }: Props<T>) {
  const [rows, setRows] = useState(() =>
    Object.entries(initial).map(([name, value]) => ({ name, text: String(value ?? '') })),
  );
  const valueOf = (text: string) => (text === '' ? { value: null } : read(text));
  function update(next: typeof rows) {
    setRows(next);
    const named = next.flatMap(({ name, text }) => {
      const typed = valueOf(text);
      return name.trim() && 'value' in typed ? [[name.trim(), typed.value] as const] : [];
    });
    onChange(named.length > 0 ? Object.fromEntries(named) : undefined);
  }
  return (
    <Stack gap="xs" align="flex-start">
      {rows.map(({ name, text }, at) => {
        const typed = valueOf(text);
        return (
          <Group key={at} gap="xs" wrap="nowrap" align="flex-start" w="100%">
            <Autocomplete
              flex={1}
              aria-label={`${capitalise(noun)} ${at + 1}`}
              placeholder={capitalise(noun)}
              data={[...new Set(suggested)]}
              value={name}
              onChange={(other) => update(rows.with(at, { name: other, text }))}
            />
            <TextInput
              flex={1}
              aria-label={`Value of ${noun} ${at + 1}`}
              placeholder="Empty for its default"
              error={'refusal' in typed && typed.refusal}
              value={text}
              onChange={(event) => update(rows.with(at, { name, text: event.currentTarget.value }))}
            />
            <IconButton
              label={`Remove ${noun} ${at + 1}`}
              icon={IconTrash}
              mt={4}
              onClick={() => update(rows.toSpliced(at, 1))}
            />
          </Group>
        );
      })}
      <Button
        variant="subtle"
        size="compact-sm"
        leftSection={<IconPlus size={14} />}
        onClick={() => update([...rows, { name: '', text: '' }])}
      >
        Change a {noun}
      </Button>
    </Stack>
  );
}
