import { Group, Stack, Text } from '@mantine/core';
import type { Subsystem, SubsystemAction } from '@shared/devices/subsystem';
import type { MonitorValue } from '@shared/fleet/device-state';
import { api } from '../../api/client';
import { SectionCard } from '../../ui/section-card';
import { ActionControl } from './action-control';
import { changeDevice } from './device-actions';
import { MonitorReadout } from './monitor-readout';

interface Props {
  device: string;
  subsystem: Subsystem;
  values: Record<string, MonitorValue>;
}

export function SubsystemCard({ device, subsystem: { name, type, actions, monitors }, values }: Props) {
  const control = (action: SubsystemAction) => (
    <ActionControl
      key={action.name}
      action={action}
      reported={values[monitors.find((monitor) => monitor.name === action.monitor)?.endpoint ?? '']?.text}
      send={(value) =>
        changeDevice(
          device,
          api('POST devices/:id/subsystems/:subsystem/actions/:action', {
            params: { id: device, subsystem: name, action: action.name },
            body: { value },
          }),
        )
      }
    />
  );
  const buttons = actions.filter((action) => action.control.kind === 'button');
  const inputs = actions.filter((action) => !buttons.includes(action));
  return (
    <SectionCard
      title={name}
      aside={
        type !== name && (
          <Text size="xs" c="dimmed">
            {type.replaceAll('_', ' ')}
          </Text>
        )
      }
    >
      <Stack gap="sm">
        {monitors.map((monitor) => (
          <Stack key={monitor.name} gap={6}>
            <MonitorReadout device={device} monitor={monitor} value={values[monitor.endpoint]} />
            {inputs.filter((action) => action.monitor === monitor.name).map(control)}
          </Stack>
        ))}
        {inputs.filter((action) => !action.monitor).map(control)}
        {buttons.length > 0 && <Group gap="xs">{buttons.map(control)}</Group>}
      </Stack>
    </SectionCard>
  );
}
