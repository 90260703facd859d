import { Group, Stack, Text } from '@mantine/core';
import type { Subsystem, SubsystemAction, SubsystemMonitor } from '@shared/definitions/subsystem';
import type { MonitorValue } from '@shared/devices/device-state';
import { readingIn } from '@shared/profile/readings';
import { api } from '../../../api/client';
import { useCan } from '../../../api/use-can';
import { changeDevice } from '../device-actions';
import { ActionButtons, isButton } from './action-buttons';
import { ActionControl } from './action-control';
import { MonitorReadout } from './monitor-readout';

interface Props {
  device: string;
  subsystem: Subsystem;
  values: Record<string, MonitorValue>;
  /** It shares a card with others, so no heading names it. */
  inList?: boolean;
}

/** One subsystem's readings and controls. */
export function SubsystemPanel({ device, subsystem, values, inList }: Props) {
  const { name, label, problem, isPart } = subsystem;
  const monitors = subsystem.monitors.filter(({ optional, endpoint }) => !optional || values[endpoint]);
  const offered = useCan('controlDevices') ? subsystem.actions : [];
  const actions = offered.filter(({ monitor }) => !monitor || monitors.some((each) => each.name === monitor));
  const send = (action: SubsystemAction, value?: unknown) =>
    changeDevice(
      device,
      api('POST devices/:id/subsystems/:subsystem/actions/:action', {
        params: { id: device, subsystem: name, action: action.name },
        body: { value },
      }),
    );
  function control(action: SubsystemAction, monitor?: SubsystemMonitor) {
    const payload = monitor && values[monitor.endpoint]?.text;
    return (
      <ActionControl
        key={action.name}
        action={action}
        bare={action.description === monitor?.description}
        reported={payload && readingIn(monitor, payload)}
        send={(value) => send(action, value)}
      />
    );
  }
  const inputs = actions.filter((action) => !isButton(action));
  // An entity's switch needs no button that toggles it.
  const isSpare = (action: SubsystemAction) => action.name === 'toggle' && !isPart;
  const buttons = actions.filter((action) => isButton(action) && !isSpare(action));
  const buttonRow = buttons.length > 0 && (
    <ActionButtons actions={buttons} of={isPart ? undefined : label} send={send} />
  );
  return (
    <Stack gap="sm">
      {monitors.map((monitor) => {
        const own = inputs.filter((action) => action.monitor === monitor.name);
        const inline = own.find(
          ({ control: { kind }, description }) =>
            (kind === 'switch' || kind === 'select') && description === monitor.description,
        );
        return (
          <Stack key={monitor.name} gap={6}>
            <MonitorReadout device={device} monitor={monitor} value={values[monitor.endpoint]}>
              {inline && control(inline, monitor)}
            </MonitorReadout>
            {own.filter((action) => action !== inline).map((action) => control(action, monitor))}
          </Stack>
        );
      })}
      {inputs
        .filter((action) => !action.monitor)
        .map((action) => (
          <div key={action.name}>
            {action.control.kind === 'text' && <Text size="sm">{action.description}</Text>}
            {control(action)}
          </div>
        ))}
      {inList && monitors.length === 0 ? (
        <Group justify="space-between" wrap="nowrap">
          <Text size="sm">{label}</Text>
          {buttonRow}
        </Group>
      ) : (
        buttonRow
      )}
      {problem && (
        <Text size="xs" c="dimmed" mt={-8}>
          {problem}
        </Text>
      )}
    </Stack>
  );
}
