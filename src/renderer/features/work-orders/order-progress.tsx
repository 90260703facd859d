import { Group, Progress, Text } from '@mantine/core';
import type { ListedOrder } from '@shared/work-orders/progress';
import { plural } from '../../ui/format';

export function OrderProgress({ order: { steps, stepsDone } }: { order: ListedOrder }) {
  return (
    <Group gap="sm" wrap="nowrap">
      <Progress flex={1} color="teal" value={(100 * stepsDone) / steps.length} aria-label="Steps done" />
      <Text size="sm" c="dimmed">
        {stepsDone} of {plural(steps.length, 'step')} done
      </Text>
    </Group>
  );
}
