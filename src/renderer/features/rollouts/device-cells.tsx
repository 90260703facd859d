import { Group, Table } from '@mantine/core';
import { DeviceLink } from '../../ui/device-link';
import { SimulatedBadge } from '../../ui/simulated-badge';

export const DeviceCell = ({ device, simulated }: { device: string; simulated: boolean }) => (
  <Table.Td>
    <Group gap={6} wrap="nowrap">
      <DeviceLink name={device} />
      {simulated && <SimulatedBadge />}
    </Group>
  </Table.Td>
);

export const VersionChange = ({ from, to }: { from?: string; to?: string }) => (
  <Table.Td className="mono" fz="xs" style={{ whiteSpace: 'nowrap' }}>
    {from && `${from} `}→ {to}
  </Table.Td>
);
