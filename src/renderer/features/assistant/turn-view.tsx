import { Button, Group, Loader, Stack, Text } from '@mantine/core';
import { IconRefresh } from '@tabler/icons-react';
import { memo } from 'react';
import type { AnswerEvent } from '@shared/assistant/protocol';
import { isPlainObject } from '@shared/values';
import { ErrorAlert } from '../../ui/error-alert';
import { retry } from './asking';
import type { Turn } from './conversation';
import { LeftOutNote } from './left-out-note';
import { Markdown } from './markdown';
import classes from './panel.module.css';
import { ProposalCard } from './proposal-card';
import { SearchResults } from './search-results';

const READS: Record<string, string> = {
  read_records: 'Read',
  read_device: 'Read the device',
  read_component: 'Read the component',
  read_file: 'Read',
  search_docs: 'Searched the docs for',
};

function summaryOf({ name, input, failed }: Extract<AnswerEvent, { type: 'tool' }>): string {
  if (name.startsWith('propose_')) return failed ? 'A proposal failed its checks' : 'A proposal passed its checks';
  const subject = Object.values(isPlainObject(input) ? input : {}).filter((value) => typeof value === 'string');
  return `${Object.hasOwn(READS, name) ? READS[name] : name} ${subject.join(' ').slice(0, 80)}${failed ? ' (failed)' : ''}`;
}

function EventView({ event }: { event: AnswerEvent }) {
  switch (event.type) {
    case 'text':
      return <Markdown text={event.text} />;
    case 'tool':
      return (
        <details className={classes.details}>
          <summary>{summaryOf(event)}</summary>
          <pre tabIndex={0}>{event.output}</pre>
        </details>
      );
    case 'proposal':
      return <ProposalCard proposal={event.proposal} />;
    case 'search-results':
      return <SearchResults {...event} />;
    case 'left-out':
      return <LeftOutNote {...event.leftOut} />;
    case 'error':
      return <ErrorAlert error={event.error} prefix="" />;
    case 'done':
      return null;
  }
}

export const TurnView = memo(function TurnView({ turn, isLast }: { turn: Turn; isLast: boolean }) {
  const { typed, question, events, state } = turn;
  return (
    <Stack component="article" gap={8} aria-busy={state === 'answering'}>
      <div className={classes.question}>{typed}</div>
      {events.map((event, at) => (
        <EventView key={event.type === 'proposal' ? event.proposal.id : at} event={event} />
      ))}
      {state === 'answering' && <Loader type="dots" size="sm" color="gray" role="img" aria-label="Answering" />}
      {(state === 'stopped' || (state === 'ended' && isLast && question)) && (
        <Group gap="xs">
          {state === 'stopped' && (
            <Text size="xs" c="dimmed">
              Stopped.
            </Text>
          )}
          {isLast && (
            <Button
              variant="subtle"
              color="gray"
              size="compact-xs"
              fz="xs"
              leftSection={<IconRefresh size={13} />}
              onClick={() => retry(turn)}
            >
              Retry
            </Button>
          )}
        </Group>
      )}
    </Stack>
  );
});
