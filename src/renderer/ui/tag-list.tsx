import { Badge, Group, Text } from '@mantine/core';

export function TagList({ tags, empty = 'empty' }: { tags: readonly string[] | undefined; empty?: string }) {
  if (!tags?.length)
    return (
      <Text span inherit c="dimmed">
        {empty}
      </Text>
    );
  return (
    <Group gap={4} wrap="nowrap">
      {tags.map((tag, at) => (
        <Badge key={at} color="gray">
          {tag}
        </Badge>
      ))}
    </Group>
  );
}
