import { Button, Group, Paper, Switch, Text } from '@mantine/core';
import type { DeviceView } from '@shared/fleet/device-state';
import type { Faults, Simulation } from '@shared/fleet/simulation';
import { attempt } from '../../ui/toasts';
import { simulate, stopSimulating } from './device-actions';

const FAULTS: [keyof Faults, string][] = [
  ['flatBattery', 'Flat battery'],
  ['missedKeepAlives', 'Miss keep-alives'],
  ['droppedOff', 'Drop off'],
];

export function SimulationBar({
  name,
  simulation: { faults, problem },
  state,
}: {
  name: string;
  simulation: Simulation;
  state: DeviceView;
}) {
  const button = (label: string, work: () => Promise<void>) => (
    <Button variant="default" size="compact-sm" onClick={() => attempt(work)}>
      {label}
    </Button>
  );
  return (
    <Paper
      component="section"
      aria-label="Simulation"
      px="sm"
      py={8}
      withBorder
      bg="color-mix(in srgb, var(--mantine-color-grape-5) 8%, transparent)"
    >
      <Group justify="space-between" gap="xs">
        <Text size="sm">
          {problem
            ? `The virtual device cannot connect: ${problem}`
            : 'A virtual device stands in. Its readings are made up.'}
        </Text>
        <Group gap="xs">
          {FAULTS.map(([fault, label]) => (
            <Switch
              key={fault}
              size="xs"
              color="grape"
              mr={8}
              styles={{ label: { paddingInlineStart: 6 } }}
              label={label}
              checked={faults[fault]}
              onChange={({ target }) =>
                attempt(() => simulate(name, { faults: { ...faults, [fault]: target.checked } }))
              }
            />
          ))}
          {state.presence === 'asleep' && !faults.droppedOff && button('Wake', () => simulate(name))}
          {state.firmware === 'outdated' && button('Load changes', () => simulate(name, { restart: true }))}
          {button('Stop', () => stopSimulating(name))}
        </Group>
      </Group>
    </Paper>
  );
}
