import { Badge } from '@mantine/core';
import type { ListedOrder } from '@shared/work-orders/progress';
import { SimulatedBadge } from '../../ui/simulated-badge';

const LOOKS = { open: ['Open', 'blue'], done: ['Done', 'teal'], closed: ['Closed', 'gray'] } as const;

export function OrderBadges({ order: { state, simulated } }: { order: ListedOrder }) {
  const [label, color] = LOOKS[state];
  return (
    <>
      <Badge color={color} size="sm" flex="none">
        {label}
      </Badge>
      {simulated && <SimulatedBadge />}
    </>
  );
}
