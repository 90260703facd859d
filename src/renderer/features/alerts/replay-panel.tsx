import { Group, Loader, SegmentedControl, Select, Stack, Text } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import type { ReplayResult } from '@shared/alerts/alert-api';
import { choiceFor } from '@shared/alerts/wording';
import { watchedSchema, type Watched } from '@shared/entities/alert-rule';
import { api } from '../../api/client';
import { useApi } from '../../api/queries';
import type { FieldProps } from '../../form/form-context';
import { formatCount, formatDate, plural } from '../../ui/format';
import { Remote } from '../../ui/remote';
import { TimeChart } from '../../ui/charts/time-chart';

const RANGES = Object.entries({ '1 hour': 1, '1 day': 24, '7 days': 168, '30 days': 720 }).map(([label, hours]) => ({
  label,
  value: String(hours * 3600_000),
}));

function summaryOf({ covered, replayed, devices }: ReplayResult): string {
  const fired = devices.filter(({ count }) => count > 0);
  const total = fired.reduce((sum, { count }) => sum + count, 0);
  const part =
    replayed < covered
      ? ` Only ${formatCount(replayed)} of ${formatCount(covered)} were replayed. A shorter time reaches more.`
      : '';
  if (covered === 0) return 'It covers no device.';
  if (devices.length === 0) return `There is no history of this in that time.${part}`;
  if (total === 0) return `It would not have fired, on ${plural(devices.length, 'device')}.${part}`;
  return `It would have fired ${plural(total, 'time')}, on ${formatCount(fired.length)} of ${plural(devices.length, 'device')}.${part}`;
}

function ReplayChart({ rule, result: { chart, to } }: { rule: Watched; result: ReplayResult }) {
  const readings = useApi('GET fleet/alerts/readings');
  if (!chart) return null;
  const { points, spans } = chart;
  const { title, unit, isBinary } = choiceFor(readings.data ?? [], rule);
  const isPresence = rule.condition === 'offline' || rule.condition === 'rebooting';
  const from = Math.min(points[0]?.at ?? to, spans[0]?.since ?? to);
  const last = spans.at(-1);
  return (
    <>
      <TimeChart
        label={`${title || 'History'} of ${chart.device}, shaded where the rule would have fired`}
        {...{ points, unit }}
        binary={isBinary || isPresence}
        words={isPresence ? ['Online', 'Offline'] : undefined}
        range={[from, to]}
        bands={spans}
      />
      {last && (
        <Text size="xs" c="dimmed">
          Last from {formatDate(last.since)} {last.until ? `to ${formatDate(last.until)}` : 'until now'}.
        </Text>
      )}
    </>
  );
}

/** Stands in the rule's form as a field, and replays what the other fields hold. */
export function ReplayPanel({ siblings }: FieldProps) {
  const [range, setRange] = useState(RANGES[1]!.value);
  const [device, setDevice] = useState<string>();
  const [text] = useDebouncedValue(JSON.stringify(watchedSchema.safeParse(siblings).data ?? null), 400);
  const rule = JSON.parse(text) as Watched | null;
  const replay = useQuery({
    queryKey: ['replay', text, range, device],
    queryFn: ({ signal }) =>
      api('POST fleet/alerts/replay', { body: { rule: rule!, from: Date.now() - Number(range), device }, signal }),
    enabled: rule !== null,
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  if (!rule) {
    return (
      <Text size="sm" c="dimmed">
        Once the condition is complete, this shows when it would have fired.
      </Text>
    );
  }
  return (
    <Stack gap="xs">
      <Group gap="xs">
        <SegmentedControl aria-label="Time to replay" size="xs" data={RANGES} value={range} onChange={setRange} />
        {replay.data?.chart && (
          <Select
            aria-label="Device to chart"
            size="xs"
            searchable
            limit={200}
            allowDeselect={false}
            data={replay.data.devices.map((each) => ({
              value: each.device,
              label: `${each.device}${each.simulated ? ' (simulated)' : ''}: ${plural(each.count, 'alert')}`,
            }))}
            value={replay.data.chart.device}
            onChange={(name) => setDevice(name ?? undefined)}
          />
        )}
        {replay.isPlaceholderData && <Loader size="xs" aria-label="Replaying" />}
      </Group>
      <Remote query={replay}>
        {(result) => (
          <>
            <Text size="sm" role="status">
              {summaryOf(result)}
            </Text>
            <ReplayChart rule={rule} result={result} />
          </>
        )}
      </Remote>
    </Stack>
  );
}
