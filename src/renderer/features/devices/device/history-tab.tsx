import { Group, Stack, Text } from '@mantine/core';
import { IconChartLine } from '@tabler/icons-react';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { apiUrl } from '@shared/api/address';
import type { DeviceView } from '@shared/devices/device-state';
import { isCharted } from '@shared/profile/readings';
import { api } from '../../../api/client';
import { EmptyState } from '../../../ui/empty-state';
import { Loading } from '../../../ui/loading';
import { QueryFailure, Remote } from '../../../ui/remote';
import { SectionCard } from '../../../ui/section-card';
import { TimeChart } from '../../../ui/charts/time-chart';
import { ByCategory } from '../by-category';
import { ChangeList } from './change-list';
import {
  describeMonitors,
  historyQuery,
  lineOf,
  refetchIntervalOf,
  RetentionNote,
  spanOf,
  TimeWindowBar,
  useTimeWindow,
  withHeldValues,
} from '../../telemetry';
import classes from '../devices.module.css';

export default function HistoryTab({ name, state }: { name: string; state: DeviceView }) {
  const { subsystems, simulated } = state;
  const time = useTimeWindow('1h');
  const { asked, zoom } = time;
  const history = useQuery(historyQuery(name, simulated, asked));
  const listed = describeMonitors(subsystems).filter(({ monitor }) => monitor.entityKind && !isCharted(monitor));
  // These have no rollups, so the charts do not wait for them.
  const changes = useQuery({
    queryKey: [apiUrl(`devices/${name}/changes`), asked, simulated],
    queryFn: ({ signal }) =>
      api('GET devices/:id/changes', { params: { id: name }, query: { ...spanOf(asked), simulated }, signal }),
    enabled: listed.length > 0,
    placeholderData: keepPreviousData,
    refetchInterval: () => !['1y', 'all'].includes(asked.range.range) && refetchIntervalOf(asked),
  });
  const series = history.data ? withHeldValues(history.data.series, state, history.data.from, history.data.to) : {};
  // A chart that is zoomed to where it has no readings stays, so that it can be zoomed out again.
  const [zoomedFrom, setZoomedFrom] = useState<string[]>([]);
  const endpoints = [...new Set([...Object.keys(series), ...(zoom ? zoomedFrom : [])])];
  const onZoom: typeof time.setZoom = (span) => {
    setZoomedFrom(endpoints);
    time.setZoom(span);
  };
  return (
    <Stack gap="sm">
      <Group justify="space-between" align="flex-end">
        <TimeWindowBar time={time} />
        <RetentionNote />
      </Group>
      {changes.error && <QueryFailure query={changes} />}
      <Remote query={history}>
        {({ marks, bands, to }) => {
          const lists = listed.filter(({ monitor }) => changes.data?.[monitor.endpoint]);
          const charts = endpoints
            // A text may look like a number.
            .filter((endpoint) => !listed.some(({ monitor }) => monitor.endpoint === endpoint))
            .map((endpoint) => ({ ...lineOf(subsystems, endpoint, series[endpoint]), endpoint }))
            .sort((a, b) => a.title.localeCompare(b.title));
          if (charts.length + lists.length === 0) {
            if (changes.isLoading) return <Loading />;
            return (
              <EmptyState
                icon={IconChartLine}
                title="No readings in this time"
                hint="Choose a longer range, or wait for the device to report."
              />
            );
          }
          const from = Math.min(
            to,
            ...[...charts.map(({ points }) => points), marks].map(([first]) => first?.at ?? to),
          );
          const cardsOf = (category?: string) => {
            const isIn = (each: { category?: string }) => each.category === category;
            const cards = [
              ...charts.filter(isIn).map((line) => (
                <SectionCard
                  key={line.endpoint}
                  title={line.title}
                  aside={
                    <Text size="xs" c="dimmed">
                      {line.unit}
                    </Text>
                  }
                >
                  <TimeChart
                    {...{ marks, onZoom }}
                    lines={[line]}
                    label={line.title}
                    bands={bands.filter(({ endpoint = line.endpoint }) => endpoint === line.endpoint)}
                    range={zoom ?? [from, to]}
                  />
                </SectionCard>
              )),
              ...lists
                .filter(isIn)
                .map(({ title, monitor }) => (
                  <ChangeList
                    key={`${monitor.endpoint} ${monitor.name}`}
                    {...{ title, monitor }}
                    changes={changes.data![monitor.endpoint]!}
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
