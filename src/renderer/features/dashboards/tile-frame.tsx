import { Group, Paper, Title } from '@mantine/core';
import type { ReactNode } from 'react';
import classes from './dashboards.module.css';

interface Props {
  title: string;
  /** Whose it is, and how that device stands. */
  about?: ReactNode;
  tools: ReactNode;
  children: ReactNode;
}

export function TileFrame({ title, about, tools, children }: Props) {
  return (
    <Paper component="section" aria-label={title} withBorder className={classes.tile}>
      <Group justify="space-between" gap="0 8px" mih={28}>
        <Title order={2} fz="sm" lineClamp={1} title={title}>
          {title}
        </Title>
        <Group gap={tools ? 0 : 6}>{tools || about}</Group>
      </Group>
      {children}
    </Paper>
  );
}
