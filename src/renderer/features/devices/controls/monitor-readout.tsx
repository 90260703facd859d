import { Box, Group, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { SubsystemMonitor } from '@shared/definitions/subsystem';
import type { MonitorValue } from '@shared/devices/device-state';
import { topicOf } from '@shared/links/mqtt-topics';
import { shownReading } from '@shared/profile/readings';
import { Age } from '../../../ui/age';
import { AlertMe } from '../../alerts';

const SHORT_TEXT = 16;

interface Props {
  device: string;
  monitor: SubsystemMonitor;
  value?: MonitorValue;
  /** A control that shows the value itself. */
  children?: ReactNode;
}

export function MonitorReadout({ device, monitor, value, children }: Props) {
  const text = (value?.text && shownReading(monitor, value.text)) || '–';
  const isShort = text.length <= SHORT_TEXT;
  return (
    <div>
      <Group justify="space-between" wrap="nowrap" gap="xs">
        <Box miw={0} title={topicOf(device, monitor.endpoint)}>
          <Group gap={2} wrap="nowrap">
            <Text size="sm">{monitor.description}</Text>
            <AlertMe device={device} monitor={monitor} />
          </Group>
          <Text size="xs" c="dimmed">
            {value?.at ? <Age time={value.at} /> : value ? 'Retained by the broker' : 'No value yet'}
          </Text>
        </Box>
        {children && (
          <Box flex="none" maw="55%">
            {children}
          </Box>
        )}
        {!children && isShort && (
          <Text
            component="output"
            aria-live="off"
            aria-label={monitor.description}
            size="xl"
            fw={600}
            flex="none"
            c={text === 'ON' ? 'teal' : value ? undefined : 'dimmed'}
            style={{ fontVariantNumeric: 'tabular-nums' }}
          >
            {text}
          </Text>
        )}
      </Group>
      {!children && !isShort && (
        <Text
          component="output"
          aria-live="off"
          aria-label={monitor.description}
          size="xs"
          mt={4}
          lineClamp={8}
          ff="monospace"
          style={{ overflowWrap: 'anywhere', whiteSpace: 'pre-wrap' }}
        >
          {text}
        </Text>
      )}
    </div>
  );
}
