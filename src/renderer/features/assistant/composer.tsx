import { Group, Textarea, UnstyledButton } from '@mantine/core';
import { IconArrowUp, IconPlayerStopFilled } from '@tabler/icons-react';
import { useEffect, useId, useRef, useState, type KeyboardEvent } from 'react';
import type { SlashCommand } from '../../ui/assistant-context';
import { IconButton } from '../../ui/icon-button';
import { stop } from './asking';
import { availableCommands, usageOf } from './commands';
import { useConversation } from './conversation';
import classes from './panel.module.css';

const setDraft = (draft: string) => useConversation.setState({ draft });

export function Composer({ placeholder, onSubmit }: { placeholder: string; onSubmit(typed: string): void }) {
  const draft = useConversation((state) => state.draft);
  const isAnswering = useConversation(({ turns }) => turns.at(-1)?.state === 'answering');
  const [highlighted, setHighlighted] = useState(0);
  const input = useRef<HTMLTextAreaElement>(null);
  const listId = useId();
  useEffect(() => input.current?.focus(), []);
  const offers = /^\/\w*$/.test(draft) ? availableCommands().filter(({ name }) => name.startsWith(draft.slice(1))) : [];
  const active = offers[highlighted] ?? offers[0];

  function send(typed: string) {
    input.current?.focus();
    if (isAnswering || typed === '') return;
    setDraft('');
    onSubmit(typed);
  }

  function choose({ name, argument }: SlashCommand) {
    input.current?.focus();
    if (argument) setDraft(`/${name} `);
    else send(`/${name}`);
  }

  function onKeyDown(event: KeyboardEvent) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const isEnter = event.key === 'Enter' && !event.shiftKey && !event.nativeEvent.isComposing;
    if (!isEnter && !(step && active)) return;
    event.preventDefault();
    if (step) setHighlighted((highlighted + step + offers.length) % offers.length);
    else if (active) choose(active);
    else send(draft.trim());
  }

  return (
    <>
      {active && (
        <div id={listId} role="listbox" aria-label="Commands" className={classes.offers}>
          {offers.map((command) => (
            <UnstyledButton
              key={command.name}
              id={listId + command.name}
              role="option"
              tabIndex={-1}
              aria-selected={command === active}
              onClick={() => choose(command)}
            >
              <span className="mono">{usageOf(command)}</span> {command.description}
            </UnstyledButton>
          ))}
        </div>
      )}
      <Group gap={6} wrap="nowrap" align="flex-end">
        <Textarea
          ref={input}
          flex={1}
          autosize
          maxRows={8}
          aria-label="Question"
          aria-controls={active && listId}
          aria-activedescendant={active && listId + active.name}
          placeholder={placeholder}
          value={draft}
          onChange={({ target }) => {
            setDraft(target.value);
            setHighlighted(0);
          }}
          onKeyDown={onKeyDown}
        />
        {isAnswering ? (
          <IconButton size={34} variant="default" label="Stop" icon={IconPlayerStopFilled} onClick={stop} />
        ) : (
          <IconButton
            size={34}
            variant="filled"
            color="indigo"
            label="Ask"
            icon={IconArrowUp}
            onClick={() => send(draft.trim())}
          />
        )}
      </Group>
    </>
  );
}
