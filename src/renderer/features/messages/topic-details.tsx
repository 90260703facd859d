import { Button, CloseButton, Code, Group, Stack, Text } from '@mantine/core';
import { lazy, Suspense } from 'react';
import { valueOfText } from '@shared/links/payload';
import { api } from '../../api/client';
import { refresh, useApi } from '../../api/queries';
import { formatDate } from '../../ui/format';
import { JsonTree } from '../../ui/json-tree';
import { SimulatedBadge } from '../../ui/simulated-badge';
import { attempt, copyText, toast } from '../../ui/toasts';
import type { FeedMessage } from './message-feed';
import classes from './messages.module.css';

const TopicPlot = lazy(() => import('./topic-plot'));

const SHOWN_CHARACTERS = 20_000;

function timeText({ at, retained, retainedAt }: FeedMessage): string {
  return retained ? `Retained from ${retainedAt ? formatDate(retainedAt) : 'earlier'}` : formatDate(at);
}

interface Props {
  topic: string;
  message?: FeedMessage;
  history: FeedMessage[];
  simulated: boolean;
  onPublish(payload: string): void;
  onClose(): void;
}

export function TopicDetails({ topic, message, history, simulated, onPublish, onClose }: Props) {
  const retained = useApi('GET messages/retained', { query: { topic }, refetchInterval: 3000 }).data?.retained;
  const payload = message?.payload ?? '';
  const value = valueOfText(payload);

  async function clearRetained() {
    await api('POST messages', { body: { topic, payload: '', retain: true, qos: 1 } });
    await refresh('messages/retained');
    toast('Retained message cleared', topic);
  }

  return (
    <Stack component="aside" aria-label="Topic" gap="sm" className={classes.details}>
      <Group justify="space-between" wrap="nowrap" align="flex-start">
        <div>
          <Text ff="monospace" size="sm" fw={600} style={{ overflowWrap: 'anywhere' }}>
            {topic}
          </Text>
          <Text component="div" size="xs" c="dimmed">
            {message && timeText(message)}
            {message?.encoding && ', not text: shown as base64'} {simulated && <SimulatedBadge />}
          </Text>
        </div>
        <CloseButton onClick={onClose} />
      </Group>
      {typeof value === 'object' && <JsonTree value={value} openDepth={3} />}
      {/* The tree shows values, which leaves out how they were written. */}
      {(typeof value !== 'object' || JSON.stringify(value) !== payload) && (
        <Code block flex="none" style={{ whiteSpace: 'pre-wrap', overflowWrap: 'anywhere' }}>
          {payload.slice(0, SHOWN_CHARACTERS) || '(empty)'}
          {payload.length > SHOWN_CHARACTERS && '… (copy it to get the rest)'}
        </Code>
      )}
      <Group gap="xs">
        <Button variant="default" onClick={() => copyText(payload)}>
          Copy
        </Button>
        <Button variant="default" onClick={() => onPublish(message?.encoding ? '' : payload)}>
          Publish here
        </Button>
        {retained && (
          <Button variant="default" onClick={() => attempt(clearRetained)}>
            Clear retained
          </Button>
        )}
      </Group>
      <Suspense>
        <TopicPlot topic={topic} history={history} />
      </Suspense>
    </Stack>
  );
}
