import { Badge, Box, Button, Group, Stack, Text } from '@mantine/core';
import { IconSend } from '@tabler/icons-react';
import { useState } from 'react';
import type { DeliveryView } from '@shared/alerts/alert-api';
import { api } from '../../api/client';
import { notificationsOf, refresh, useApi } from '../../api/queries';
import { Age } from '../../ui/age';
import { confirm } from '../../ui/confirm';
import { EmptyState } from '../../ui/empty-state';
import { formatCount, formatDate, plural } from '../../ui/format';
import { Remote } from '../../ui/remote';
import { Screen } from '../../ui/screen';
import { SectionCard } from '../../ui/section-card';
import { attempt } from '../../ui/toasts';
import classes from './alerts.module.css';

const FIRST_SHOWN = 50;
const COLOURS = {
  waiting: 'orange',
  sending: 'blue',
  sent: 'teal',
  failed: 'red',
  unknown: 'red',
  skipped: 'gray',
  discarded: 'gray',
};

async function act(what: 'retry' | 'discard', { id, state, title }: DeliveryView): Promise<void> {
  const question =
    what === 'discard'
      ? { title: 'Discard this delivery?', note: title, confirm: 'Discard' }
      : state === 'unknown' && { title: 'Run it again?', note: 'It may have happened already.', confirm: 'Run again' };
  if (question && !(await confirm(question))) return;
  await api(`POST fleet/deliveries/:id/${what}`, { params: { id } }).finally(() => refresh('fleet/deliveries'));
}

function DeliveryRow({ delivery }: { delivery: DeliveryView }) {
  const { state, title, notifier, created, attempts, reason, nextAttempt, mayRetry } = delivery;
  return (
    <Group gap="xs" className={classes.row}>
      <Badge color={COLOURS[state]} w={84} tt="capitalize">
        {state}
      </Badge>
      <Box flex="1 1 240px">
        {title}
        <Text size="xs" c="dimmed">
          To {notifier}, <Age time={created} />
          {attempts > 1 && `, ${plural(attempts, 'try', 'tries')}`}. {reason}
          {nextAttempt && ` Next try at ${formatDate(nextAttempt).slice(-8)}.`}
        </Text>
      </Box>
      {mayRetry && (
        <Group gap={4}>
          <Button variant="default" size="compact-sm" onClick={() => attempt(() => act('retry', delivery))}>
            Retry
          </Button>
          <Button variant="default" size="compact-sm" onClick={() => attempt(() => act('discard', delivery))}>
            Discard
          </Button>
        </Group>
      )}
    </Group>
  );
}

function Deliveries({ title, deliveries }: { title: string; deliveries: DeliveryView[] }) {
  const [showAll, setShowAll] = useState(false);
  if (deliveries.length === 0) return null;
  return (
    <SectionCard flush title={title}>
      {deliveries.slice(0, showAll ? undefined : FIRST_SHOWN).map((delivery) => (
        <DeliveryRow key={delivery.id} delivery={delivery} />
      ))}
      {!showAll && deliveries.length > FIRST_SHOWN && (
        <Button variant="subtle" m={6} onClick={() => setShowAll(true)}>
          Show all {formatCount(deliveries.length)}
        </Button>
      )}
    </SectionCard>
  );
}

export default function DeliveriesScreen() {
  const deliveries = useApi('GET fleet/deliveries', { live: notificationsOf('alert-deliveries') });
  const waiting = deliveries.data?.filter(({ ended }) => !ended);
  return (
    <Screen title="Deliveries" count={waiting?.length || undefined}>
      <Stack>
        <Remote query={deliveries}>
          {(all) =>
            all.length === 0 ? (
              <EmptyState
                icon={IconSend}
                title="Nothing has been sent yet"
                hint="Give a rule a notifier. What is sent, and what waits for a server, is then listed here."
              />
            ) : (
              <>
                <Deliveries title="Waiting" deliveries={waiting!} />
                <Deliveries title="Earlier" deliveries={all.filter(({ ended }) => ended)} />
              </>
            )
          }
        </Remote>
      </Stack>
    </Screen>
  );
}
