import { Anchor, Badge, Button, Group, Text } from '@mantine/core';
import { IconAlertTriangle, IconBellOff, IconCheck } from '@tabler/icons-react';
import { lazy, Suspense, useState } from 'react';
import { Link } from 'react-router';
import type { DeviceFilter } from '@shared/devices/device-filter';
import type { Alert, PastAlert } from '@shared/devices/device-state';
import { api } from '../../api/client';
import { notificationsOf, refresh, useApi } from '../../api/queries';
import { useCan } from '../../api/use-can';
import { Age } from '../../ui/age';
import { DeviceLink } from '../../ui/device-link';
import { formatCount, formatDate } from '../../ui/format';
import { IconButton } from '../../ui/icon-button';
import { Remote } from '../../ui/remote';
import { SectionCard } from '../../ui/section-card';
import { SimulatedBadge } from '../../ui/simulated-badge';
import { attempt } from '../../ui/toasts';
import { useUrlParams } from '../../ui/url-params';
import classes from './alerts.module.css';

const SilenceDialog = lazy(() => import('./silence-dialog'));

function AlertRow({ alert, onSilence }: { alert: PastAlert; onSilence(): void }) {
  const { device, kind, message, since, until, simulated, acknowledged, silencedUntil } = alert;
  const mayHandle = useCan('controlDevices') && !until;
  const acknowledge = () =>
    attempt(() =>
      api('POST fleet/alerts/acknowledge', { body: { device, kind, simulated } }).then(() => refresh('fleet')),
    );
  return (
    <Group gap="xs" mih={40} className={classes.row}>
      <IconAlertTriangle size={16} color={`var(--mantine-color-${until || acknowledged ? 'dimmed' : 'orange-6'})`} />
      <DeviceLink name={device} />
      {simulated && <SimulatedBadge />}
      <Text inherit flex="1 1 200px">
        {message}
      </Text>
      {silencedUntil && (
        <Badge color="gray" title={`Until ${formatDate(silencedUntil)}`}>
          Silenced
        </Badge>
      )}
      <Text size="xs" c="dimmed">
        {kind}, <Age time={since} />
        {acknowledged && `, acknowledged by ${acknowledged.user}`}
        {until && (
          <>
            , cleared <Age time={until} />
          </>
        )}
      </Text>
      {mayHandle && (
        <Group gap={0} ml="auto">
          {!acknowledged && (
            <IconButton label={`Acknowledge ${kind} of ${device}`} icon={IconCheck} onClick={acknowledge} />
          )}
          <IconButton label={`Silence ${kind} of ${device}`} icon={IconBellOff} onClick={onSilence} />
        </Group>
      )}
    </Group>
  );
}

function AlertRows({ alerts, firstShown, empty }: { alerts: PastAlert[]; firstShown: number; empty: string }) {
  const [showAll, setShowAll] = useState(false);
  const [silenced, setSilenced] = useState<Alert>();
  return (
    <>
      {alerts.length === 0 && (
        <Text size="sm" c="dimmed" p="sm">
          {empty}
        </Text>
      )}
      {(showAll ? alerts : alerts.slice(0, firstShown)).map((alert) => (
        <AlertRow
          key={`${alert.device} ${alert.kind} ${alert.simulated} ${alert.since}`}
          alert={alert}
          onSilence={() => setSilenced(alert)}
        />
      ))}
      {alerts.length > firstShown && (
        <Button variant="subtle" m={6} onClick={() => setShowAll(!showAll)}>
          {showAll ? 'Show fewer' : `Show all ${formatCount(alerts.length)}`}
        </Button>
      )}
      <Suspense>{silenced && <SilenceDialog alert={silenced} onClose={() => setSilenced(undefined)} />}</Suspense>
    </>
  );
}

export function AlertList({
  alerts,
  filter,
  inOverview,
}: {
  alerts: Alert[];
  filter: DeviceFilter;
  inOverview?: boolean;
}) {
  const [params, changeParams] = useUrlParams();
  const showsPast = params.get('alerts') === 'past';
  const past = useApi('GET fleet/past-alerts', { query: filter, live: notificationsOf('alerts'), enabled: showsPast });
  const firstShown = inOverview ? 8 : 50;
  const links = (
    <Group gap="md">
      <Anchor component="button" size="xs" onClick={() => changeParams({ alerts: showsPast ? undefined : 'past' })}>
        {showsPast ? 'Open alerts' : 'Past alerts'}
      </Anchor>
      {inOverview && (
        <Anchor component={Link} size="xs" to="/admin/fleet/alerts">
          All alerts
        </Anchor>
      )}
    </Group>
  );
  return (
    <SectionCard flush title={showsPast ? 'Past alerts' : inOverview ? 'Alerts' : 'Open alerts'} aside={links}>
      {showsPast ? (
        <Remote query={past}>
          {(all) => <AlertRows alerts={all} firstShown={firstShown} empty="No alerts so far." />}
        </Remote>
      ) : (
        <AlertRows alerts={alerts} firstShown={firstShown} empty="No open alerts. The rules say what raises one." />
      )}
    </SectionCard>
  );
}
