import { Group, Stack, Text } from '@mantine/core';
import { IconChartLine } from '@tabler/icons-react';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { apiUrl } from '@shared/api/address';
import type { Subsystem } from '@shared/devices/subsystem';
import type { DeviceView } from '@shared/fleet/device-state';
import { api } from '../../api/client';
import { EmptyState } from '../../ui/empty-state';
import { Remote } from '../../ui/remote';
import { SectionCard } from '../../ui/section-card';
import { TimeChart } from '../../ui/time-chart';
import { useUrlParams } from '../../ui/url-params';
import classes from './devices.module.css';
import { withHeldValues } from './held-values';
import { RetentionNote } from './retention-note';
import { boundsOf } from './time-range';
import { TimeRangeInput } from './time-range-input';

function describe(endpoint: string, subsystems: Subsystem[]): { title: string; unit?: string; binary?: boolean } {
  if (endpoint === 'keepalive') return { title: 'Keep-alive voltage', unit: 'V' };
  for (const { name, monitors } of subsystems) {
    const monitor = monitors.find((each) => each.endpoint === endpoint);
    if (!monitor) continue;
    const { reading } = monitor;
    const title = monitors.length > 1 ? `${name}: ${monitor.description}` : name;
    return { title, unit: reading.kind === 'number' ? reading.unit : undefined, binary: reading.kind === 'binary' };
  }
  return { title: endpoint };
}

export default function HistoryTab({ name, state }: { name: string; state: DeviceView }) {
  const { subsystems, simulated } = state;
  const [params, changeParams] = useUrlParams();
  const range = { range: params.get('range') ?? '1h', from: params.get('from') ?? '', to: params.get('to') ?? '' };
  const history = useQuery({
    queryKey: [apiUrl(`devices/${name}/history`), range, simulated],
    async queryFn({ signal }) {
      const { from = 0, to = Date.now() } = boundsOf(range, Date.now());
      return {
        series: await api('GET devices/:id/history', { params: { id: name }, query: { from, to, simulated }, signal }),
        from,
        to,
      };
    },
    placeholderData: keepPreviousData,
    refetchInterval: ['15m', '1h'].includes(range.range) ? 3000 : 60_000,
  });
  return (
    <Stack gap="sm">
      <Group justify="space-between" align="flex-end">
        <TimeRangeInput size="xs" value={range} onChange={(next) => changeParams({ ...next }, { replace: true })} />
        <RetentionNote />
      </Group>
      <Remote query={history}>
        {({ series, from: start, to }) => {
          const charts = Object.entries(withHeldValues(series, state, start, to)).sort(([a], [b]) =>
            a.localeCompare(b),
          );
          if (charts.length === 0) {
            return (
              <EmptyState
                icon={IconChartLine}
                title="No readings in this time"
                hint="Choose a longer range, or wait for the device to report."
              />
            );
          }
          const from = Math.min(...charts.map(([, points]) => points[0]!.at));
          return (
            <div className={classes.charts}>
              {charts.map(([endpoint, points]) => {
                const { title, unit, binary } = describe(endpoint, subsystems);
                return (
                  <SectionCard
                    key={endpoint}
                    title={title}
                    aside={
                      <Text size="xs" c="dimmed">
                        {unit}
                      </Text>
                    }
                  >
                    <TimeChart
                      label={title}
                      points={points}
                      unit={unit}
                      binary={binary || points.every(({ onOff }) => onOff)}
                      range={[from, to]}
                    />
                  </SectionCard>
                );
              })}
            </div>
          );
        }}
      </Remote>
    </Stack>
  );
}
