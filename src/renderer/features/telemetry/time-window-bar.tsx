import { Button, Group, Text } from '@mantine/core';
import { IconZoomReset } from '@tabler/icons-react';
import { formatDate } from '../../ui/format';
import { TimeRangeInput } from './time-range-input';
import type { TimeWindow } from './use-time-window';

interface Props {
  time: TimeWindow;
  /** Without the hint on how to zoom. */
  bare?: boolean;
}

export function TimeWindowBar({ time: { asked, zoom, setRange, setZoom }, bare }: Props) {
  return (
    <Group gap="xs" align="flex-end">
      <TimeRangeInput size="xs" value={asked.range} onChange={setRange} />
      {zoom && (
        <Button size="xs" variant="default" leftSection={<IconZoomReset size={14} />} onClick={() => setZoom()}>
          Reset zoom
        </Button>
      )}
      <Text size="xs" c="dimmed" pb={6} aria-live="polite">
        {zoom
          ? zoom.map(formatDate).join(' to ')
          : !bare && 'To zoom, drag across a chart, or click it and use the wheel, + or −.'}
      </Text>
    </Group>
  );
}
