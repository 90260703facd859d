import { Paper } from '@mantine/core';
import type { ReactNode } from 'react';

/** The tinted box that sets a simulation's controls apart from a board's. */
export function SimulationFrame({ children }: { children: ReactNode }) {
  return (
    <Paper
      component="section"
      aria-label="Simulation"
      px="sm"
      py={8}
      withBorder
      flex="none"
      bg="color-mix(in srgb, var(--mantine-color-grape-5) 8%, transparent)"
    >
      {children}
    </Paper>
  );
}
