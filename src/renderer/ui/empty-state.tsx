import { Stack, Text, ThemeIcon } from '@mantine/core';
import { IconInbox, type Icon } from '@tabler/icons-react';
import type { ReactNode } from 'react';

interface Props {
  title: string;
  /** What to do next. */
  hint?: ReactNode;
  icon?: Icon;
  children?: ReactNode;
}

export function EmptyState({ title, hint, icon: Picture = IconInbox, children }: Props) {
  return (
    <Stack align="center" justify="center" gap={6} p="xl" flex={1} mah={300} ta="center">
      <ThemeIcon size={44} radius="xl" variant="light" color="gray" mb={4}>
        <Picture size={22} />
      </ThemeIcon>
      <Text fw={600}>{title}</Text>
      {hint && (
        <Text size="sm" c="dimmed" maw={440} mb={6}>
          {hint}
        </Text>
      )}
      {children}
    </Stack>
  );
}
