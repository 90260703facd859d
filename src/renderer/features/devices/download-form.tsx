import { Button, Group, SegmentedControl, Select, Stack } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { useEffect, useRef, useState } from 'react';
import type { ExportKind } from '@shared/fleet/telemetry';
import { download } from '../../api/client';
import { ErrorAlert } from '../../ui/error-alert';
import { boundsOf, type TimeRange } from './time-range';
import { TimeRangeInput } from './time-range-input';

const LOCAL_ZONE = Intl.DateTimeFormat().resolvedOptions().timeZone;
const ZONES = [...new Set([LOCAL_ZONE, 'UTC', ...Intl.supportedValuesOf('timeZone')])];

interface Props {
  kind: ExportKind;
  device?: string;
  deviceSearch?: string;
  onDone(): void;
}

export function DownloadForm({ kind, device, deviceSearch, onDone }: Props) {
  const [range, setRange] = useState<TimeRange>({ range: 'all', from: '', to: '' });
  const [timeZone, setTimeZone] = useState(LOCAL_ZONE);
  const [format, setFormat] = useState<'csv' | 'json'>('csv');
  const running = useRef<AbortController>(undefined);
  useEffect(() => () => running.current?.abort(), []);
  const downloading = useMutation({
    mutationFn() {
      const { signal } = (running.current = new AbortController());
      return download(`GET telemetry/${kind}`, {
        query: { device, deviceSearch, format, timeZone, ...boundsOf(range, Date.now()) },
        signal,
      });
    },
    onSuccess: onDone,
  });
  return (
    <Stack>
      {downloading.error && <ErrorAlert error={downloading.error} prefix="" />}
      <TimeRangeInput value={range} onChange={setRange} />
      <Select
        searchable
        allowDeselect={false}
        label="Time zone of the dates in the file"
        data={ZONES}
        value={timeZone}
        onChange={(zone) => setTimeZone(zone ?? LOCAL_ZONE)}
      />
      <SegmentedControl
        aria-label="Format"
        value={format}
        onChange={setFormat}
        data={[
          { value: 'csv', label: 'CSV' },
          { value: 'json', label: 'JSON' },
        ]}
      />
      <Group justify="flex-end" gap="xs">
        <Button variant="default" onClick={onDone}>
          Cancel
        </Button>
        <Button loading={downloading.isPending} onClick={() => downloading.mutate()}>
          Download
        </Button>
      </Group>
    </Stack>
  );
}
