import { Box, Group, Text } from '@mantine/core';
import type { MonitorReading, SubsystemMonitor } from '@shared/devices/subsystem';
import { isPlainObject } from '@shared/entities/description';
import type { MonitorValue } from '@shared/fleet/device-state';
import { numberOf, spelledValueOf } from '@shared/fleet/payload';
import { exactText } from '@shared/text/json-text';
import { Age } from '../../ui/age';

const SHORT_TEXT = 16;

/** As it was sent, but for the six decimals that ESPHome pads a number's setting to. */
function shown(text: string, reading: MonitorReading): string {
  const json = spelledValueOf({ value: text, raw: text });
  // A light's other keys are shown by its controls.
  if (isPlainObject(json) && typeof json.state === 'string') return exactText(json.state);
  if (isPlainObject(json))
    return Object.entries(json)
      .map(([key, value]) => `${key}: ${exactText(value)}`)
      .join('\n');
  if (reading.kind !== 'number' || numberOf(text) === undefined) return text;
  const unpadded = /^-?\d+\.\d{6}$/.test(text) && reading.decimals < 6 ? text.replace(/\.?0+$/, '') : text;
  return `${unpadded} ${reading.unit ?? ''}`.trim();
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
  const text = value?.text ? shown(value.text, monitor.reading) : '–';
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
