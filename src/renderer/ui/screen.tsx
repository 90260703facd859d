import { Badge, Box, Group, Title } from '@mantine/core';
import { useDocumentTitle } from '@mantine/hooks';
import type { ReactNode } from 'react';
import { formatCount } from './format';
import classes from './screen.module.css';

interface Props {
  title: string;
  count?: number;
  /** Before the title, such as a way back. */
  lead?: ReactNode;
  /** After the title, such as a status. */
  badges?: ReactNode;
  actions?: ReactNode;
  /** The children fill the space and do their own scrolling and padding. */
  fill?: boolean;
  children: ReactNode;
}

/** The frame of every admin screen: a header, and a body that scrolls. */
export function Screen({ title, count, lead, badges, actions, fill, children }: Props) {
  useDocumentTitle(`${title} · Wirebench`);
  return (
    <div className={classes.screen}>
      <div className={classes.header}>
        <div className={classes.heading}>
          {lead}
          <Group gap="xs" miw={0} style={{ rowGap: 4 }}>
            <Title order={1} className={classes.title}>
              {title}
            </Title>
            {count !== undefined && (
              <Badge color="gray" data-testid="total">
                {formatCount(count)}
              </Badge>
            )}
            {badges}
          </Group>
        </div>
        <Group gap="xs">{actions}</Group>
      </div>
      <Box className={fill ? classes.fill : classes.body}>{children}</Box>
    </div>
  );
}
