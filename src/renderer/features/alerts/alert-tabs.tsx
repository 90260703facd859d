import { Box, Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import { NavLink } from 'react-router';
import { useCan } from '../../api/use-can';
import { Screen } from '../../ui/screen';
import classes from './alerts.module.css';

/** Each tab is a screen of its own, so that the palette finds it. */
export function AlertTabs() {
  const tabs = ['Alerts', 'Rules', ...(useCan('admin') ? ['Notifiers', 'Deliveries'] : [])];
  return (
    <nav aria-label="Alerts and their set-up" className={classes.tabs}>
      {tabs.map((label, at) => (
        <NavLink key={label} end to={`/admin/fleet/alerts${at > 0 ? `/${label.toLowerCase()}` : ''}`}>
          {label}
        </NavLink>
      ))}
    </nav>
  );
}

export function TabScreen({ title, count, children }: { title: string; count?: number; children: ReactNode }) {
  return (
    <Screen fill title={title} count={count}>
      <AlertTabs />
      <Box p={{ base: 12, sm: 20 }} pb={72} flex={1} mih={0} style={{ overflow: 'auto' }}>
        <Stack>{children}</Stack>
      </Box>
    </Screen>
  );
}
