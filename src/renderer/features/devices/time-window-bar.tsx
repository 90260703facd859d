import { Button, Group, Text } from '@mantine/core';
import { IconZoomReset } from '@tabler/icons-react';
import { formatDate } from '../../ui/format';
import { TimeRangeInput } from './time-range-input';
import type { TimeWindow } from './use-time-window';

export function TimeWindowBar({ time: { asked, zoom, setRange, setZoom } }: { time: TimeWindow }) {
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
          : 'Drag across a chart to zoom, or click it and use the wheel, + and −.'}
      </Text>
    </Group>
  );
}
