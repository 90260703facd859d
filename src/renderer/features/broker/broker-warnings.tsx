import { Alert, Anchor } from '@mantine/core';
import { IconAlertTriangle, IconPlugConnectedX } from '@tabler/icons-react';
import { Link } from 'react-router';
import { useApi } from '../../api/queries';
import { plural } from '../../ui/format';
import { OnlyFor } from '../../ui/only-for';
import { useBrokerSummary } from './use-broker-summary';

/** Why devices, or the one named, cannot reach the broker. Nothing while all is well. */
export function BrokerWarnings({ device, inset }: { device?: string; inset?: boolean }) {
  const status = useBrokerSummary().data;
  const allStale = useApi('GET fleet/stale-addresses', { refetchInterval: 10_000 }).data ?? [];
  const stale = allStale.filter((each) => !device || each.device === device);
  if (!status || (!status.problem && stale.length === 0)) return null;
  const who = stale.length === 1 ? `${stale[0]!.device} was` : `${plural(stale.length, 'device')} were`;
  const isAboutKits = !status.problem && stale.every(({ fromKit }) => fromKit);
  const Picture = status.problem ? IconPlugConnectedX : IconAlertTriangle;
  return (
    <Alert
      color={status.problem ? 'red' : 'orange'}
      icon={<Picture size={18} />}
      py="xs"
      radius={inset ? 0 : undefined}
      flex="none"
    >
      {status.problem ??
        `${who} built for ${stale[0]!.compiled}, but the broker is now at ${status.host}:${status.port}.`}{' '}
      <OnlyFor access={isAboutKits ? 'carryKits' : 'flashBoards'}>
        <Anchor component={Link} to={isAboutKits ? '/admin/kits' : '/admin/broker'} inherit underline="always">
          {isAboutKits ? 'See how to give it that address' : 'Open the Broker page'}
        </Anchor>
      </OnlyFor>
    </Alert>
  );
}
