import { Alert, Anchor, Text } from '@mantine/core';
import { IconAlertTriangle } from '@tabler/icons-react';
import { Link } from 'react-router';
import type { BrokerStatus } from '@shared/broker/broker-status';
import { useApi } from '../../api/queries';

const NAMES_SHOWN = 12;

export function StaleAddresses({ status: { host, port } }: { status: BrokerStatus }) {
  const stale = useApi('GET fleet/stale-addresses', { refetchInterval: 5000 }).data ?? [];
  if (stale.length === 0) return null;
  return (
    <Alert color="orange" icon={<IconAlertTriangle size={18} />} title="The broker's address has changed">
      {[...new Set(stale.map(({ compiled }) => compiled))].map((address) => {
        const names = stale.filter(({ compiled }) => compiled === address).map(({ device }) => device);
        return (
          <Text key={address} inherit>
            Built for <span className="mono">{address}</span>: {names.slice(0, NAMES_SHOWN).join(', ')}
            {names.length > NAMES_SHOWN && ` and ${names.length - NAMES_SHOWN} more`}.
          </Text>
        );
      })}
      {stale.some(({ fromKit }) => !fromKit) && (
        <Text inherit>
          Give the broker that address again, or upload new firmware, which will use{' '}
          <span className="mono">
            {host}:{port}
          </span>
          .
        </Text>
      )}
      {stale.some(({ fromKit }) => fromKit) && (
        <Text inherit>
          Devices from a kit keep their bench's address.{' '}
          <Anchor component={Link} to="/admin/kits" inherit underline="always">
            Field kits
          </Anchor>{' '}
          shows how to give it to this computer.
        </Text>
      )}
    </Alert>
  );
}
