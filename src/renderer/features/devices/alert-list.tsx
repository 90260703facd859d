import { Anchor, Button, Group, Text } from '@mantine/core';
import { IconBattery1, IconClockExclamation } from '@tabler/icons-react';
import { useState } from 'react';
import { Link } from 'react-router';
import type { DeviceFilter } from '@shared/fleet/device-filter';
import type { Alert, PastAlert } from '@shared/fleet/device-state';
import { notificationsOf, useApi } from '../../api/queries';
import { Age } from '../../ui/age';
import { formatCount } from '../../ui/format';
import { Remote } from '../../ui/remote';
import { SectionCard } from '../../ui/section-card';
import { SimulatedBadge } from '../../ui/simulated-badge';
import { useUrlParams } from '../../ui/url-params';
import classes from './devices.module.css';

const FIRST_SHOWN = 8;
const ICONS = { 'low-battery': IconBattery1, 'missed-keepalive': IconClockExclamation };

function AlertRows({ alerts }: { alerts: PastAlert[] }) {
  const [showAll, setShowAll] = useState(false);
  return (
    <>
      {alerts.length === 0 && (
        <Text size="sm" c="dimmed" p="sm">
          No missed keep-alives and no low batteries.
        </Text>
      )}
      {(showAll ? alerts : alerts.slice(0, FIRST_SHOWN)).map(({ device, kind, message, since, until, simulated }) => {
        const Picture = ICONS[kind as keyof typeof ICONS] ?? IconClockExclamation;
        return (
          <Group key={`${device} ${kind} ${simulated} ${since}`} gap="xs" className={classes.alert}>
            <Picture size={16} color={`var(--mantine-color-${until ? 'dimmed' : 'orange-6'})`} />
            <Anchor component={Link} inherit fw={500} to={`/admin/devices/${device}`}>
              {device}
            </Anchor>
            {simulated && <SimulatedBadge />}
            <Text inherit flex="1 1 200px">
              {message}
            </Text>
            <Text size="xs" c="dimmed">
              <Age time={since} />
              {until && (
                <>
                  , cleared <Age time={until} />
                </>
              )}
            </Text>
          </Group>
        );
      })}
      {alerts.length > FIRST_SHOWN && (
        <Button variant="subtle" m={6} onClick={() => setShowAll(!showAll)}>
          {showAll ? 'Show fewer' : `Show all ${formatCount(alerts.length)}`}
        </Button>
      )}
    </>
  );
}

export function AlertList({ alerts, filter }: { alerts: Alert[]; filter: DeviceFilter }) {
  const [params, changeParams] = useUrlParams();
  const showsPast = params.get('alerts') === 'past';
  const past = useApi('GET fleet/past-alerts', { query: filter, live: notificationsOf('alerts'), enabled: showsPast });
  const toggle = (
    <Anchor component="button" size="xs" onClick={() => changeParams({ alerts: showsPast ? undefined : 'past' })}>
      {showsPast ? 'Open alerts' : 'Past alerts'}
    </Anchor>
  );
  return (
    <SectionCard flush title={showsPast ? 'Past alerts' : 'Alerts'} aside={toggle}>
      {showsPast ? <Remote query={past}>{(all) => <AlertRows alerts={all} />}</Remote> : <AlertRows alerts={alerts} />}
    </SectionCard>
  );
}
