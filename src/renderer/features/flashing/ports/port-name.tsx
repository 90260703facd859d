import { Badge, Group, Text } from '@mantine/core';
import type { PortInfo } from '@shared/flasher/port';
import { PortIdentity } from './port-identity';

export function PortName({ port: { label, path, simulated } }: { port: PortInfo }) {
  return (
    <Group gap={8} component="span" style={{ rowGap: 0 }}>
      <Text span size="sm" fw={500}>
        {label}
      </Text>
      {simulated ? (
        <Badge color="grape" className="mono" component="span">
          {path}
        </Badge>
      ) : (
        <Text span size="xs" c="dimmed" className="mono" style={{ overflowWrap: 'anywhere' }}>
          {path}
        </Text>
      )}
      <PortIdentity port={path} />
    </Group>
  );
}
