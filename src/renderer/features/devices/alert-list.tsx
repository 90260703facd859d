import { Anchor, Button, Group, Text } from '@mantine/core';
import { IconBattery1, IconClockExclamation } from '@tabler/icons-react';
import { useState } from 'react';
import { Link } from 'react-router';
import type { Alert } from '@shared/fleet/device-state';
import { Age } from '../../ui/age';
import { formatCount } from '../../ui/format';
import { OnlyFor } from '../../ui/only-for';
import { SectionCard } from '../../ui/section-card';
import { SimulatedBadge } from '../../ui/simulated-badge';
import classes from './devices.module.css';

const FIRST_SHOWN = 8;
const ICONS = { 'low-battery': IconBattery1, 'missed-keepalive': IconClockExclamation };

export function AlertList({ alerts }: { alerts: Alert[] }) {
  const [showAll, setShowAll] = useState(false);
  const past = (
    <OnlyFor access="admin">
      <Anchor component={Link} size="xs" to="/admin/events?search=alerts/">
        Past alerts
      </Anchor>
    </OnlyFor>
  );
  return (
    <SectionCard flush title="Alerts" aside={past}>
      {alerts.length === 0 && (
        <Text size="sm" c="dimmed" p="sm">
          No missed keep-alives and no low batteries.
        </Text>
      )}
      {(showAll ? alerts : alerts.slice(0, FIRST_SHOWN)).map(({ device, kind, message, since, simulated }) => {
        const Picture = ICONS[kind];
        return (
          <Group key={`${device} ${kind} ${simulated}`} gap="xs" className={classes.alert}>
            <Picture size={16} color="var(--mantine-color-orange-6)" />
            <Anchor component={Link} inherit fw={500} to={`/admin/devices/${device}`}>
              {device}
            </Anchor>
            {simulated && <SimulatedBadge />}
            <Text inherit flex="1 1 200px">
              {message}
            </Text>
            <Text size="xs" c="dimmed">
              <Age time={since} />
            </Text>
          </Group>
        );
      })}
      {alerts.length > FIRST_SHOWN && (
        <Button variant="subtle" m={6} onClick={() => setShowAll(!showAll)}>
          {showAll ? 'Show fewer' : `Show all ${formatCount(alerts.length)}`}
        </Button>
      )}
    </SectionCard>
  );
}
