import { Badge, CloseButton, Group, Text } from '@mantine/core';
import type { DeviceView } from '@shared/devices/device-state';
import { api } from '../../../api/client';
import { Age } from '../../../ui/age';
import { OnlyFor } from '../../../ui/only-for';
import { SectionCard } from '../../../ui/section-card';
import { SimulatedBadge } from '../../../ui/simulated-badge';
import { changeDevice } from '../device-actions';

/** Every command that waits, also one for a part that the definition no longer has. */
export function PendingCommands({ state: { pending, simulated: isSimulating } }: { state: DeviceView }) {
  if (pending.length === 0) return null;
  return (
    <SectionCard title="Commands that wait for it to wake">
      {pending.map(({ id, device, subsystem, action, payload, since, simulated }) => (
        <Group key={id} gap={6} py={2} wrap="nowrap">
          <Badge color="blue" size="sm" flex="none">
            Pending
          </Badge>
          {simulated && <SimulatedBadge />}
          <Text size="xs" flex={1} style={{ overflowWrap: 'anywhere' }}>
            <span className="mono">
              {subsystem}: {action} {payload}
            </span>
            {isSimulating && !simulated && ', for the real board'}
          </Text>
          <Text size="xs" c="dimmed" flex="none">
            <Age time={since} />
          </Text>
          <OnlyFor access="controlDevices">
            <CloseButton
              size="sm"
              aria-label={`Cancel ${action}`}
              onClick={() =>
                changeDevice(
                  device,
                  api('POST devices/:id/pending/:command/delete', { params: { id: device, command: id } }),
                )
              }
            />
          </OnlyFor>
        </Group>
      ))}
    </SectionCard>
  );
}
