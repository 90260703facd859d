import { Stack, Text } from '@mantine/core';
import { IconAdjustments } from '@tabler/icons-react';
import type { DeviceView } from '@shared/devices/device-state';
import { usePermits } from '../../../api/use-can';
import { EmptyState } from '../../../ui/empty-state';
import { ProfileNote } from './profile-note';
import { SubsystemCards } from './subsystem-cards';
import { ByCategory } from '../by-category';
import { SettingsCard } from './settings-card';
import { useLiveValues } from '../use-device';

interface Props {
  name: string;
  definition: string;
  state: DeviceView;
  isSimulating?: boolean;
}

export function ControlsTab({ name, definition, state, isSimulating }: Props) {
  const values = useLiveValues(name, state);
  const permits = usePermits();
  const { profile } = state;
  const subsystems = state.subsystems.filter(({ monitors }) => monitors.length > 0 || permits('controlDevices'));
  const cardsOf = (category?: string) => {
    const listed = subsystems.filter((subsystem) => subsystem.category === category);
    return listed.length > 0 && <SubsystemCards device={name} subsystems={listed} values={values} />;
  };
  if (subsystems.length === 0 && profile.state === 'ready') {
    return (
      <EmptyState
        icon={IconAdjustments}
        title="Nothing to watch or control"
        hint={
          state.native
            ? state.native.board
              ? 'Its board lists no entities.'
              : 'Its board lists its entities once it is reached.'
            : permits('admin') && 'Add MQTT and a part such as a relay or a sensor to its definition.'
        }
      />
    );
  }
  return (
    <Stack gap="sm">
      <ProfileNote definition={definition} status={profile} />
      {state.lastSeen === undefined && !state.native && !state.linkProblem && !isSimulating && (
        <Text size="sm" c="dimmed">
          {name} has not connected yet.{' '}
          {permits('admin')
            ? 'Upload its firmware to a board, or choose Simulate to try it without one.'
            : permits('flashBoards') && 'Upload its firmware to a board.'}
        </Text>
      )}
      {state.presence === 'asleep' && (
        <Text size="sm" c="dimmed">
          {name} is asleep. Commands wait, and go out when it wakes.
        </Text>
      )}
      <ByCategory cardsOf={cardsOf} />
      <SettingsCard name={name} state={state} />
    </Stack>
  );
}
