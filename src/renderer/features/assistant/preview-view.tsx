import { Checkbox, Stack, Text } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { AssistantStatus } from '@shared/assistant/protocol';
import { api } from '../../api/client';
import { useMountedEntries } from '../../ui/assistant-context';
import { formatCount } from '../../ui/format';
import { Remote } from '../../ui/remote';
import { historyOf, interpret } from './asking';
import { useConversation } from './conversation';
import { LeftOutNote } from './left-out-note';
import { mountedEntries, pageContext } from './page-context';
import classes from './panel.module.css';

/** The page changes without telling, so the preview is taken afresh this often. */
const REFRESH_MS = 2000;

function Piece({ title, text, open }: { title: ReactNode; text: string; open?: boolean }) {
  return (
    <details className={classes.details} open={open}>
      <summary>
        {title} · {formatCount(text.length)} characters
      </summary>
      <pre tabIndex={0}>{text}</pre>
    </details>
  );
}

/** What the core would send now, as the core itself tells it. */
export function PreviewView({ connection }: Pick<AssistantStatus, 'connection'>) {
  const withheld = useConversation((state) => state.withheld);
  const [draft] = useDebouncedValue(
    useConversation((state) => state.draft.trim()),
    300,
  );
  const mounted = useMountedEntries((state) => state.mounted);
  const preview = useQuery({
    queryKey: ['assistant preview', withheld, draft, mounted.map(({ id }) => id)],
    gcTime: 0,
    refetchInterval: REFRESH_MS,
    placeholderData: keepPreviousData,
    queryFn({ signal }) {
      const meaning = interpret(draft, true);
      const { content = '', mode } = typeof meaning === 'string' ? {} : meaning;
      const messages = [...historyOf(useConversation.getState().turns), { role: 'user' as const, content }];
      return api('POST assistants/preview', { body: { messages, mode, ...pageContext() }, signal });
    },
  });
  const share = (id: string, isShared: boolean) =>
    useConversation.setState({ withheld: isShared ? withheld.filter((each) => each !== id) : [...withheld, id] });

  return (
    <Stack component="section" aria-label="What is sent" gap="sm" className={classes.scroller}>
      <Text size="sm">
        {connection
          ? `With your next question, this goes to ${connection.address}.`
          : 'No model is set up, so nothing is sent. A model would get this.'}{' '}
        Secrets are taken out. What it then looks up is shown with its answer.
      </Text>
      {mountedEntries()
        .reverse()
        .map(({ id, label }) => (
          <Checkbox
            key={id}
            size="xs"
            label={label}
            checked={!withheld.includes(id)}
            onChange={({ target }) => share(id, target.checked)}
          />
        ))}
      <Remote query={preview}>
        {({ instructions, context, messages, tools, budget, leftOut }) => (
          <>
            <Text size="xs" c="dimmed">
              The page takes {formatCount(context.reduce((sum, { text }) => sum + text.length, 0))} of{' '}
              {formatCount(budget)} characters.
            </Text>
            <LeftOutNote {...leftOut} />
            {context.toReversed().map(({ id, text }) => (
              <Piece key={id} title={id} text={text} open={id !== 'root'} />
            ))}
            <Piece
              title="Conversation"
              text={messages.map(({ role, content }) => `${role}: ${content}`).join('\n\n')}
            />
            <Piece title="Instructions" text={instructions} />
            <Piece
              title="Tools"
              text={tools
                .map(({ name, description, parameters }) => `${name}: ${description}\n${JSON.stringify(parameters)}`)
                .join('\n\n')}
            />
          </>
        )}
      </Remote>
    </Stack>
  );
}
