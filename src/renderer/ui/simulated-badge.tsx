import { Badge } from '@mantine/core';

export function SimulatedBadge() {
  return (
    <Badge color="grape" size="sm" flex="none" style={{ verticalAlign: 'middle' }}>
      Simulated
    </Badge>
  );
}
