import { Badge } from '@mantine/core';

export function SimulatedBadge() {
  return (
    <Badge color="grape" size="sm" flex="none" miw="max-content" style={{ verticalAlign: 'middle' }}>
      Simulated
    </Badge>
  );
}
