import { Button, Group, Progress, Stack, Text } from '@mantine/core';
import type { PortJob } from '@shared/flasher/station-contract';
import { attempt } from '../../../ui/toasts';
import { tellStation } from '../station/station-client';

/** A job under way: how far it is, or the question that it waits on. */
export function JobProgress({ job: { port, message, percent, owner, device, board, naming } }: { job: PortJob }) {
  const answer = (proceed: boolean) => attempt(() => tellStation({ type: 'answer', port, proceed }));
  if (owner) {
    return (
      <Stack gap={6} role="alert">
        <Text size="sm">
          This board (<span className="mono">{board?.mac}</span>) belongs to <b>{owner}</b>.{' '}
          {naming ? 'Make a new device of it?' : device ? `Make it ${device} instead?` : 'Overwrite its firmware?'}
        </Text>
        <Group gap="xs">
          <Button color="red" onClick={() => answer(true)}>
            Overwrite
          </Button>
          <Button variant="default" onClick={() => answer(false)}>
            Leave it
          </Button>
        </Group>
      </Stack>
    );
  }
  return (
    <Stack gap={4}>
      <Group justify="space-between" wrap="nowrap" gap="xs">
        <Text size="sm">{message}</Text>
        {percent !== undefined && (
          <Text size="sm" c="dimmed" className="mono">
            {Math.floor(percent)}%
          </Text>
        )}
      </Group>
      <Progress aria-label={message} size="sm" value={percent ?? 100} animated={percent === undefined} />
    </Stack>
  );
}
