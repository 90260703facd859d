import { Group, Stack, Text } from '@mantine/core';
import { IconChartLine } from '@tabler/icons-react';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { apiUrl } from '@shared/api/address';
import type { Subsystem } from '@shared/devices/subsystem';
import type { DeviceView } from '@shared/fleet/device-state';
import { DEVICE_ENDPOINTS } from '@shared/links/device-event';
import { titleOfEndpoint } from '@shared/links/mqtt-topics';
import { isCharted } from '@shared/profile/readings';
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
import { ChangeList } from './change-list';

function describe(endpoint: string, subsystems: Subsystem[]): { title: string; unit?: string; binary?: boolean } {
  if (endpoint === DEVICE_ENDPOINTS.keepalive) return { title: 'Keep-alive voltage', unit: 'V' };
  const found = titledMonitors(subsystems).find(({ monitor }) => monitor.endpoint === endpoint);
  if (!found) return { title: titleOfEndpoint(endpoint) };
  const { reading } = found.monitor;
  return {
    title: found.title,
    unit: reading.kind === 'number' ? reading.unit : undefined,
    binary: reading.kind === 'binary',
  };
}

const titledMonitors = (subsystems: Subsystem[]) =>
  subsystems.flatMap(({ name, label = name, monitors }) =>
    monitors.map((monitor) => ({
      monitor,
      title: monitors.length > 1 && monitor.description !== label ? `${label}: ${monitor.description}` : label,
    })),
  );

export default function HistoryTab({ name, state }: { name: string; state: DeviceView }) {
  const { subsystems, simulated } = state;
  const [params, changeParams] = useUrlParams();
  const range = { range: params.get('range') ?? '1h', from: params.get('from') ?? '', to: params.get('to') ?? '' };
  const history = useQuery({
    queryKey: [apiUrl(`devices/${name}/history`), range, simulated],
    async queryFn({ signal }) {
      const { from = 0, to = Date.now() } = boundsOf(range, Date.now());
      const call = { params: { id: name }, query: { from, to, simulated }, signal };
      const [series, changes] = await Promise.all([
        api('GET devices/:id/history', call),
        api('GET devices/:id/changes', call),
      ]);
      return { series, changes, from, to };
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
        {({ series, changes, from: start, to }) => {
          const listed = titledMonitors(subsystems).filter(({ monitor }) => monitor.entityKind && !isCharted(monitor));
          const lists = listed.filter(({ monitor }) => changes[monitor.endpoint]);
          const charts = Object.entries(withHeldValues(series, state, start, to))
            // A text may look like a number.
            .filter(([endpoint]) => !listed.some(({ monitor }) => monitor.endpoint === endpoint))
            .sort(([a], [b]) => a.localeCompare(b));
          if (charts.length + lists.length === 0) {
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
              {lists.map(({ title, monitor }) => (
                <ChangeList
                  key={`${monitor.endpoint} ${monitor.name}`}
                  {...{ title, monitor }}
                  changes={changes[monitor.endpoint]!}
                />
              ))}
            </div>
          );
        }}
      </Remote>
    </Stack>
  );
}
