import { Badge, Group, Text } from '@mantine/core';
import { conditionOf, type TaskItem } from '@shared/low-code/code-items';

const COLOURS: Record<string, string> = { running: 'teal', idle: 'gray' };

export function TaskCondition({ task }: { task: TaskItem }) {
  const condition = conditionOf(task, task.running);
  return (
    <Group gap="xs" wrap="nowrap" title={task.lastError}>
      <Badge color={COLOURS[condition] ?? 'red'} miw="max-content">
        {condition}
        {task.numRunning > 1 && ` (${task.numRunning})`}
      </Badge>
      {task.lastError && (
        <Text span size="xs" c="dimmed" truncate>
          {task.lastError}
        </Text>
      )}
    </Group>
  );
}
