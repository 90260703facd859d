import { Badge, Group, Text } from '@mantine/core';

interface Props {
  tags: readonly string[] | undefined;
  empty?: string;
  wrap?: boolean;
}

export function TagList({ tags, empty = 'empty', wrap }: Props) {
  if (!tags?.length)
    return (
      <Text span inherit c="dimmed">
        {empty}
      </Text>
    );
  return (
    <Group gap={4} wrap={wrap ? 'wrap' : 'nowrap'}>
      {tags.map((tag, at) => (
        <Badge key={at} color="gray" miw={wrap ? 'max-content' : undefined}>
          {tag}
        </Badge>
      ))}
    </Group>
  );
}
