import { Button, Group, PasswordInput, TextInput } from '@mantine/core';
import { useState } from 'react';

interface Props {
  label: string;
  type: 'text' | 'password' | 'date' | 'time' | 'datetime-local';
  reported?: string;
  send(value: string): Promise<unknown>;
}

/** Text or a date, sent when it is whole. What is typed stays until the device reports it. */
export function TypedControl({ label, type, reported = '', send }: Props) {
  const [typed, setTyped] = useState<string>();
  const [sent, setSent] = useState<string>();
  const [seen, setSeen] = useState(reported);
  if (reported !== seen) {
    setSeen(reported);
    if (typed === sent) setTyped(undefined);
  }
  const value = typed ?? (type === 'password' ? '' : reported);
  const input = { size: 'xs', flex: 1, 'aria-label': `Set ${label}`, value, autoComplete: 'off' };
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        setSent(value);
        void send(value);
      }}
    >
      <Group gap="xs" wrap="nowrap">
        {type === 'password' ? (
          <PasswordInput {...input} onChange={({ target }) => setTyped(target.value)} />
        ) : (
          <TextInput
            {...input}
            type={type}
            step={type.includes('time') ? 1 : undefined}
            onChange={({ target }) => setTyped(target.value)}
          />
        )}
        <Button type="submit" size="xs" variant="default" aria-label={`Send ${label}`} disabled={typed === undefined}>
          Send
        </Button>
      </Group>
    </form>
  );
}
