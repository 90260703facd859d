import { Text } from '@mantine/core';
import { describeIdentity } from '@shared/flasher/improv/status';
import { useIdentities } from '../station/station-client';

/** The name and firmware of the board on a port, once it has told them by Improv. */
export function PortIdentity({ port }: { port: string }) {
  const identity = useIdentities((identities) => identities[port]);
  if (!identity) return null;
  return (
    <Text span size="xs" w="100%" style={{ overflowWrap: 'anywhere' }}>
      {describeIdentity(identity)}
    </Text>
  );
}
