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
import { ByCategory } from './by-category';
import { ChangeList } from './change-list';

interface Described {
  title: string;
  category?: string;
  unit?: string;
  words?: readonly string[];
  binary?: boolean;
  stepped?: boolean;
}

const describeMonitors = (subsystems: Subsystem[]) =>
  subsystems.flatMap(({ name, label = name, category, monitors, actions }) =>
    monitors.map((monitor) => ({
      monitor,
      category,
      title: monitors.length > 1 && monitor.description !== label ? `${label}: ${monitor.description}` : label,
      unit: monitor.reading.kind === 'number' ? monitor.reading.unit : undefined,
      words: monitor.reading.kind === 'binary' ? monitor.reading.words : undefined,
      binary: monitor.reading.kind === 'binary',
      // A setting never had the values between two of its own.
      stepped: actions.some((action) => action.monitor === monitor.name),
    })),
  );

const describeUnknown = (endpoint: string): Described =>
  endpoint === DEVICE_ENDPOINTS.keepalive
    ? { title: 'Keep-alive voltage', unit: 'V' }
    : { title: titleOfEndpoint(endpoint) };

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
          const described = describeMonitors(subsystems);
          const listed = described.filter(({ monitor }) => monitor.entityKind && !isCharted(monitor));
          const lists = listed.filter(({ monitor }) => changes[monitor.endpoint]);
          const charts = Object.entries(withHeldValues(series, state, start, to))
            // A text may look like a number.
            .filter(([endpoint]) => !listed.some(({ monitor }) => monitor.endpoint === endpoint))
            .map(([endpoint, points]) => ({
              ...(described.find(({ monitor }) => monitor.endpoint === endpoint) ?? describeUnknown(endpoint)),
              endpoint,
              points,
            }))
            .sort((a, b) => a.title.localeCompare(b.title));
          if (charts.length + lists.length === 0) {
            return (
              <EmptyState
                icon={IconChartLine}
                title="No readings in this time"
                hint="Choose a longer range, or wait for the device to report."
              />
            );
          }
          const from = Math.min(...charts.map(({ points }) => points[0]!.at));
          const cardsOf = (category?: string) => {
            const isIn = (each: Described) => each.category === category;
            const cards = [
              ...charts.filter(isIn).map(({ endpoint, title, points, unit, binary, stepped, words }) => (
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
                    {...{ points, unit, stepped, words }}
                    label={title}
                    binary={binary || points.every(({ onOff }) => onOff)}
                    range={[from, to]}
                  />
                </SectionCard>
              )),
              ...lists
                .filter(isIn)
                .map(({ title, monitor }) => (
                  <ChangeList
                    key={`${monitor.endpoint} ${monitor.name}`}
                    {...{ title, monitor }}
                    changes={changes[monitor.endpoint]!}
                  />
                )),
            ];
            return cards.length > 0 && <div className={classes.charts}>{cards}</div>;
          };
          return <ByCategory cardsOf={cardsOf} />;
        }}
      </Remote>
    </Stack>
  );
}
