import { Alert, Button, Group, Text } from '@mantine/core';
import { IconHandClick } from '@tabler/icons-react';
import { JOBS_TOPIC } from '@shared/jobs/job';
import { api } from '../../../api/client';
import { useApi } from '../../../api/queries';
import { attempt } from '../../../ui/toasts';

/** What a board's checks need a hand for. It goes away by itself once the board shows that it was done. */
export function OperatorQuestion({ device }: { device: string }) {
  const params = { id: device };
  const { data: run, refetch } = useApi('GET devices/:id/checks', { params, live: JOBS_TOPIC });
  if (!run?.question) return null;
  const answer = (label: string, value: 'done' | 'skip') => (
    <Button
      variant="default"
      size="compact-sm"
      onClick={() =>
        attempt(() => api('POST devices/:id/checks/answer', { params, body: { answer: value } }).then(() => refetch()))
      }
    >
      {label}
    </Button>
  );
  return (
    <Alert py="xs" icon={<IconHandClick size={18} />} aria-label={`Check of ${device}`}>
      <Group justify="space-between" gap="xs">
        <Text size="sm">
          <b>
            {device}: {run.question}
          </b>{' '}
          (Check: {run.checks.find(({ state }) => state === 'running')?.name})
        </Text>
        <Group gap="xs">
          {answer('Done', 'done')}
          {answer('Skip this check', 'skip')}
        </Group>
      </Group>
    </Alert>
  );
}
