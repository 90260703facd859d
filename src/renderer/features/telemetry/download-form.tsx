import { Button, SegmentedControl, Select, Stack } from '@mantine/core';
import { modals } from '@mantine/modals';
import { useMutation } from '@tanstack/react-query';
import { useEffect, useRef, useState } from 'react';
import type { ExportKind } from '@shared/telemetry/telemetry';
import { download } from '../../api/client';
import { useApi } from '../../api/queries';
import { DialogButtons } from '../../ui/dialog-buttons';
import { ErrorAlert } from '../../ui/error-alert';
import { LOCAL_ZONE, timeZones } from '../../ui/time-zones';
import { boundsOf, type TimeRange } from '@shared/telemetry/time-range';
import { TimeRangeInput } from './time-range-input';

interface Props {
  kind: ExportKind;
  device?: string;
  deviceSearch?: string;
  onDone(): void;
}

function DownloadForm({ kind, device, deviceSearch, onDone }: Props) {
  const [range, setRange] = useState<TimeRange>({ range: 'all', from: '', to: '' });
  const [chosenZone, setTimeZone] = useState<string>();
  const ofSite = useApi('GET telemetry/time-zone', { query: { device, deviceSearch } });
  const timeZone = chosenZone ?? ofSite.data?.timeZone ?? LOCAL_ZONE;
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
        description={timeZone === ofSite.data?.timeZone && "The site's"}
        data={timeZones(timeZone)}
        value={timeZone}
        onChange={(zone) => setTimeZone(zone ?? undefined)}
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
      <DialogButtons onCancel={onDone}>
        <Button disabled={ofSite.isPending} loading={downloading.isPending} onClick={() => downloading.mutate()}>
          Download
        </Button>
      </DialogButtons>
    </Stack>
  );
}

const DOWNLOAD_TITLES = { keepalives: 'Download keep alives', alldata: 'Download all data', raw: 'Download raw data' };

/** Without a device, the download covers those that the list's search finds. */
export function showDownload(kind: ExportKind, device?: string, deviceSearch?: string): void {
  const id = modals.open({
    title: `${DOWNLOAD_TITLES[kind]} of ${device ?? (deviceSearch ? `the devices matching “${deviceSearch}”` : 'all devices')}`,
    children: <DownloadForm kind={kind} device={device} deviceSearch={deviceSearch} onDone={() => modals.close(id)} />,
  });
}
