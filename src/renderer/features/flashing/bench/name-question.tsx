import { Button, Group, TextInput } from '@mantine/core';
import { useEffect, useRef, useState, type FormEvent } from 'react';
import type { PortJob } from '@shared/flasher/station-contract';
import { attempt } from '../../../ui/toasts';
import { tellStation, useStation } from '../station/station-client';

/** A scanner types a name and presses Enter, so the field of the first board that waits takes the keyboard. */
export function NameQuestion({ job: { port, board, asksName } }: { job: PortJob }) {
  const [name, setName] = useState('');
  const input = useRef<HTMLInputElement>(null);
  const isFirst = useStation(
    ({ jobs, ports }) =>
      ports?.find(({ path }) => jobs.some((job) => job.port === path && job.asksName))?.path === port,
  );
  useEffect(() => {
    // A name that is half typed for another board stays with that board.
    const isTyping = document.querySelector('[data-naming] input:focus:not(:placeholder-shown)');
    if (isFirst && !isTyping) input.current?.focus();
  }, [isFirst]);

  function submit(event: FormEvent) {
    event.preventDefault();
    if (!name.trim()) return;
    setName('');
    void attempt(() => tellStation({ type: 'name', port, name }));
  }

  return (
    <form data-naming onSubmit={submit}>
      <Group gap="xs" wrap="nowrap" align="flex-start">
        <TextInput
          ref={input}
          size="xs"
          flex={1}
          aria-label={`Name of the board on ${port}`}
          placeholder={`Type or scan a name for ${board?.mac}`}
          autoCapitalize="none"
          autoComplete="off"
          spellCheck={false}
          error={asksName?.problem}
          value={name}
          onChange={(event) => setName(event.currentTarget.value)}
        />
        <Button type="submit">Name it</Button>
      </Group>
    </form>
  );
}
