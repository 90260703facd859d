import { Badge, CloseButton, Group, Stack, Text } from '@mantine/core';
import type { Subsystem, SubsystemAction } from '@shared/devices/subsystem';
import type { MonitorValue, PendingCommand } from '@shared/fleet/device-state';
import { api } from '../../api/client';
import { refresh } from '../../api/queries';
import { SectionCard } from '../../ui/section-card';
import { attempt } from '../../ui/toasts';
import { ActionControl } from './action-control';
import { MonitorReadout } from './monitor-readout';

interface Props {
  device: string;
  subsystem: Subsystem;
  values: Record<string, MonitorValue>;
  pending: PendingCommand[];
}

export function SubsystemCard({ device, subsystem: { name, type, actions, monitors }, values, pending }: Props) {
  const post = (path: string, body?: object) =>
    attempt(async () => {
      await api.post(`devices/${device}/${path}`, body);
      await refresh(`devices/${device}/state`);
    });
  const control = (action: SubsystemAction) => (
    <ActionControl
      key={action.name}
      action={action}
      reported={values[monitors.find((monitor) => monitor.name === action.monitor)?.endpoint ?? '']?.text}
      send={(value) =>
        post(`subsystems/${encodeURIComponent(name)}/actions/${encodeURIComponent(action.name)}`, { value })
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
        {pending.map(({ id, action, payload }) => (
          <Group key={id} gap={6} wrap="nowrap">
            <Badge color="blue" size="sm" flex="none">
              Pending
            </Badge>
            <Text size="xs" className="mono" truncate flex={1}>
              {action} {payload}
            </Text>
            <CloseButton
              size="sm"
              aria-label={`Cancel ${action}`}
              onClick={() => post(`pending/${encodeURIComponent(id)}/delete`)}
            />
          </Group>
        ))}
      </Stack>
    </SectionCard>
  );
}
