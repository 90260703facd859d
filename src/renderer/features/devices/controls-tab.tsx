import { Stack, Text } from '@mantine/core';
import { IconAdjustments } from '@tabler/icons-react';
import type { DeviceView } from '@shared/fleet/device-state';
import { EmptyState } from '../../ui/empty-state';
import classes from './devices.module.css';
import { SubsystemCard } from './subsystem-card';
import { useLiveValues } from './use-device';

export function ControlsTab({ name, state }: { name: string; state: DeviceView }) {
  const values = useLiveValues(name, state);
  const subsystems = state.subsystems
    .filter(({ actions, monitors }) => actions.length + monitors.length > 0)
    .sort((a, b) => Number(a.type === 'keep_alive') - Number(b.type === 'keep_alive'));
  if (subsystems.length === 0) {
    return (
      <EmptyState
        icon={IconAdjustments}
        title="Nothing to watch or control"
        hint="Add MQTT and a part such as a relay or a sensor to its definition."
      />
    );
  }
  return (
    <Stack gap="sm">
      {state.lastSeen === undefined && (
        <Text size="sm" c="dimmed">
          {name} has not connected yet. Upload its firmware to a board, or choose Simulate to try it without one.
        </Text>
      )}
      {state.presence === 'asleep' && (
        <Text size="sm" c="dimmed">
          {name} is asleep. Commands wait, and go out when it wakes.
        </Text>
      )}
      <div className={classes.cards}>
        {subsystems.map((subsystem) => (
          <SubsystemCard key={subsystem.name} device={name} subsystem={subsystem} values={values} />
        ))}
      </div>
    </Stack>
  );
}
