import { Text } from '@mantine/core';
import type { LeftOut } from '@shared/assistant/protocol';
import { formatCount } from '../../ui/format';

export function LeftOutNote({ entries, messages }: LeftOut) {
  const missing = [
    ...entries.map(({ id, characters }) => `${formatCount(characters)} characters of ${id}`),
    ...(messages > 0 ? [`the ${messages} oldest messages`] : []),
  ];
  if (missing.length === 0) return null;
  return (
    <Text size="xs" c="orange">
      Left out to fit the budget: {missing.join(', ')}.
    </Text>
  );
}
