import { Group, Text } from '@mantine/core';
import { IconBattery1, IconBattery2, IconBattery3, IconBattery4 } from '@tabler/icons-react';
import type { DeviceState } from '@shared/devices/device-state';

const ICONS = [IconBattery1, IconBattery2, IconBattery3, IconBattery4];

export function BatteryLevel({ battery, alerts }: Pick<DeviceState, 'battery' | 'alerts'>) {
  if (!battery)
    return (
      <Text span inherit c="dimmed">
        –
      </Text>
    );
  const volts = battery.volts === undefined ? undefined : `${battery.volts} V`;
  if (battery.percent === undefined) return volts;
  const Picture = ICONS[Math.min(3, Math.floor(battery.percent / 25))]!;
  const isLow = alerts.some(({ kind }) => kind === 'low-battery');
  return (
    <Group gap={4} wrap="nowrap" title={volts} c={isLow ? 'var(--mantine-color-error)' : undefined}>
      <Picture size={16} />
      {`${battery.percent}%`}
    </Group>
  );
}
