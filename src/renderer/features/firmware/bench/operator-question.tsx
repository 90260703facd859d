import { Alert, Button, Group, Text } from '@mantine/core';
import { IconHandClick } from '@tabler/icons-react';
import type { CheckRun } from '@shared/checks/check';
import { api } from '../../../api/client';
import { refresh, useApi } from '../../../api/queries';
import { attempt } from '../../../ui/toasts';

/** What a board's checks need a hand for. It goes away by itself once the board shows that it was done. */
export function OperatorQuestion({ device }: { device: string }) {
  const path = `devices/${device}/checks`;
  const { data: run } = useApi<CheckRun | null>(path, { refetchInterval: 400 });
  if (!run?.question) return null;
  const answer = (label: string, value: string) => (
    <Button
      variant="default"
      size="compact-sm"
      onClick={() => attempt(() => api.post(`${path}/answer`, { answer: value }).then(() => refresh(path)))}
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
