import { keepPreviousData, queryOptions } from '@tanstack/react-query';
import { apiUrl } from '@shared/api/address';
import type { Subsystem } from '@shared/definitions/subsystem';
import { MOST_MARKS, type HistoryPoint } from '@shared/telemetry/telemetry';
import { DEVICE_ENDPOINTS } from '@shared/links/device-event';
import { titleOfEndpoint } from '@shared/links/mqtt-topics';
import { api } from '../../api/client';
import type { ChartBand, ChartLine } from '../../ui/charts/chart-lines';
import { boundsOf } from '@shared/telemetry/time-range';
import type { TimeWindow } from './use-time-window';

type Asked = TimeWindow['asked'];

export function spanOf({ range, zoom }: Asked): { from: number; to: number } {
  if (zoom) return { from: zoom[0], to: zoom[1] };
  const { from = 0, to = Date.now() } = boundsOf(range, Date.now());
  return { from, to };
}

export const refetchIntervalOf = ({ range, zoom }: Asked) =>
  zoom ? zoom[1] > Date.now() - 10_000 && 3000 : ['15m', '1h'].includes(range.range) ? 3000 : 60_000;

/** All that a device's charts draw: its readings, its updates and reboots, and its alerts. */
export const historyQuery = (device: string, simulated: boolean, asked: Asked) =>
  queryOptions({
    queryKey: [apiUrl(`devices/${device}/history`), asked, simulated],
    async queryFn({ signal }) {
      const span = spanOf(asked);
      const call = { params: { id: device }, query: { ...span, simulated }, signal };
      const [series, marks, alerts] = await Promise.all([
        api('GET devices/:id/history', call),
        api('GET devices/:id/marks', call),
        api('GET fleet/past-alerts', { query: { ...span, device, limit: MOST_MARKS }, signal }),
      ]);
      /** An alert on a reading shades that reading's chart, and one on the whole device shades all. */
      const bands = alerts
        .filter((alert) => alert.simulated === simulated)
        .map(({ since, until, message, endpoint }): ChartBand & { endpoint?: string } => ({
          since,
          until,
          endpoint,
          text: `Alert: ${message}`,
        }));
      return { series, marks, bands, ...span };
    },
    placeholderData: keepPreviousData,
    refetchInterval: () => refetchIntervalOf(asked),
    // Each zoom is a query of its own.
    gcTime: 30_000,
  });

export const describeMonitors = (subsystems: Subsystem[]) =>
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

/** How a topic's points are drawn and named, also where no monitor knows the topic. */
export function lineOf(
  subsystems: Subsystem[],
  endpoint: string,
  points: HistoryPoint[] = [],
): ChartLine & { title: string; category?: string } {
  const described = describeMonitors(subsystems).find(({ monitor }) => monitor.endpoint === endpoint);
  if (endpoint === DEVICE_ENDPOINTS.keepalive)
    return { title: described?.title ?? 'Keep-alive voltage', unit: 'V', points };
  const binary = described?.binary || (points.length > 0 && points.every(({ onOff }) => onOff));
  return { title: titleOfEndpoint(endpoint), ...described, points, binary };
}
