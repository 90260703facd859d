import { Box, Group, Paper, Title } from '@mantine/core';
import type { ReactNode } from 'react';

interface Props {
  title: string;
  /** At the right of the heading. */
  aside?: ReactNode;
  /** No padding, for a table or a list that reaches the edges. */
  flush?: boolean;
  children: ReactNode;
}

export function SectionCard({ title, aside, flush, children }: Props) {
  return (
    <Paper component="section" aria-label={title} withBorder miw={0} style={{ overflow: 'hidden' }}>
      <Group
        justify="space-between"
        gap="xs"
        px="sm"
        py={6}
        mih={38}
        bg="var(--surface-sunken)"
        style={{ borderBottom: 'var(--hairline)' }}
      >
        <Title order={2} fz="sm">
          {title}
        </Title>
        {aside}
      </Group>
      <Box p={flush ? 0 : 'sm'}>{children}</Box>
    </Paper>
  );
}
