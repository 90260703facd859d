import { Alert, Button, Group, Text } from '@mantine/core';
import { api } from '../../api/client';
import { refresh } from '../../api/queries';
import { confirm } from '../../ui/confirm';
import { formatDate, plural } from '../../ui/format';
import { attempt } from '../../ui/toasts';

async function confirmClock(): Promise<void> {
  const note = 'History and events that are older by it than their retention are then deleted for good.';
  if (!(await confirm({ title: `Is it really ${formatDate(Date.now())}?`, note, confirm: 'The clock is right' })))
    return;
  await api('POST telemetry/confirm-clock');
  await refresh('telemetry');
}

export function ClockNotice({ daysAhead }: { daysAhead: number }) {
  return (
    <Alert color="yellow" mb="sm" py="xs">
      <Group gap="xs">
        <Text size="sm" flex="1 1 260px">
          The clock is {plural(Math.abs(daysAhead), 'day')} {daysAhead > 0 ? 'ahead of' : 'behind'} the time that
          Wirebench has counted. In case it is wrong, history is aged by the earlier of the two.
        </Text>
        <Button variant="default" onClick={() => attempt(confirmClock)}>
          Confirm the clock
        </Button>
      </Group>
    </Alert>
  );
}
