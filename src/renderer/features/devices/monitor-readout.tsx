import { Box, Group, Text } from '@mantine/core';
import type { MonitorReading, SubsystemMonitor } from '@shared/devices/subsystem';
import { isPlainObject } from '@shared/entities/description';
import type { MonitorValue } from '@shared/fleet/device-state';
import { numberOf, valueOfText } from '@shared/fleet/payload';
import { Age } from '../../ui/age';

const SHORT_TEXT = 16;

function shown(text: string, reading: MonitorReading): string {
  const json = valueOfText(text);
  // A light's other keys are shown by its controls.
  if (isPlainObject(json) && typeof json.state === 'string') return json.state;
  if (isPlainObject(json))
    return Object.entries(json)
      .map(([key, value]) => `${key}: ${typeof value === 'string' ? value : JSON.stringify(value)}`)
      .join('\n');
  const number = numberOf(text);
  if (reading.kind !== 'number' || number === undefined) return text;
  return `${number.toFixed(Math.min(20, Math.max(0, reading.decimals)))} ${reading.unit ?? ''}`.trim();
}

export function MonitorReadout({
  device,
  monitor,
  value,
}: {
  device: string;
  monitor: SubsystemMonitor;
  value?: MonitorValue;
}) {
  const text = value ? shown(value.text, monitor.reading) : '–';
  const isShort = text.length <= SHORT_TEXT;
  return (
    <div>
      <Group justify="space-between" wrap="nowrap" gap="xs">
        <Box miw={0} title={`${device}/${monitor.endpoint}`}>
          <Text size="sm">{monitor.description}</Text>
          <Text size="xs" c="dimmed">
            {value?.at ? <Age time={value.at} /> : value ? 'Retained by the broker' : 'No value yet'}
          </Text>
        </Box>
        {isShort && (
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
      {!isShort && (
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
