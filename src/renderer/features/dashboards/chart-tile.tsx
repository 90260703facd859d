import { useQueries } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import type { Tile } from '@shared/entities/dashboard';
import { Loading } from '../../ui/loading';
import { SimulatedBadge } from '../../ui/simulated-badge';
import { TimeChart } from '../../ui/charts/time-chart';
import { historyQuery, lineOf, withHeldValues, type TimeWindow } from '../telemetry';
import classes from './dashboards.module.css';
import { TileFrame } from './tile-frame';
import { useDeviceStates } from './use-device-states';

export default function ChartTile({ tile, time, tools }: { tile: Tile; time: TimeWindow; tools: ReactNode }) {
  const names = [...new Set(tile.sources.map(({ device }) => device))];
  const devices = useDeviceStates(names);
  const queries = useQueries({
    queries: devices.map(({ state }, at) => ({
      ...historyQuery(names[at]!, state?.simulated ?? false, time.asked),
      enabled: state !== undefined,
    })),
  });
  // Unlike a single query, these keep nothing on show while a zoom loads.
  const [last, setLast] = useState<Record<string, (typeof queries)[number]['data']>>({});
  const keys = devices.map(({ state }, at) => `${names[at]} ${state?.simulated}`);
  const histories = queries.map(({ data }, at) => devices[at]!.state && (data ?? last[keys[at]!]));
  if (histories.some((history, at) => history && history !== last[keys[at]!]))
    setLast(Object.fromEntries(keys.map((key, at) => [key, histories[at]])));

  const lines = tile.sources.flatMap(({ device, endpoint = '' }) => {
    const at = names.indexOf(device);
    const [{ state }, history] = [devices[at]!, histories[at]];
    if (!state) return [];
    const points = history && withHeldValues(history.series, state, history.from, history.to)[endpoint];
    const line = lineOf(state.subsystems, endpoint, points);
    return { ...line, name: `${device} ${line.title}${state.simulated ? ' (simulated)' : ''}` };
  });
  const whose = <T extends { text?: string }>(at: number, all: T[] = []) =>
    all.map((each) => ({ ...each, text: `${names[at]}: ${each.text}` }));
  const marks = histories.flatMap((history, at) => whose(at, history?.marks));
  const bands = histories.flatMap((history, at) =>
    whose(at, history?.bands).filter(
      ({ endpoint }) =>
        !endpoint || tile.sources.some((each) => each.device === names[at] && each.endpoint === endpoint),
    ),
  );
  const loaded = histories.filter((history) => history !== undefined);
  const to = Math.max(...loaded.map((history) => history.to));
  const firsts = [...lines.map(({ points }) => points[0]), ...marks].flatMap((first) => first?.at ?? []);
  const problems = new Set(devices.flatMap(({ problem }, at) => problem ?? queries[at]!.error?.message ?? []));
  const title = tile.title || [...new Set(lines.map((line) => line.title))].join(', ') || 'Chart';
  const isEmpty = lines.every(({ points }) => points.length === 0);
  return (
    <TileFrame {...{ title, tools }} about={devices.some(({ state }) => state?.simulated) && <SimulatedBadge />}>
      {loaded.length === 0 && problems.size === 0 && <Loading />}
      {loaded.length > 0 && (!isEmpty || time.zoom) && (
        <div className={classes.chart}>
          <TimeChart
            {...{ lines, marks, bands }}
            label={title}
            height="100%"
            range={time.zoom ?? [Math.min(...firsts), to]}
            onZoom={time.setZoom}
          />
        </div>
      )}
      {loaded.length > 0 && isEmpty && <p className={classes.note}>No readings of {names.join(', ')} in this time.</p>}
      {problems.size > 0 && <p className={classes.note}>{[...problems].join(' ')}</p>}
    </TileFrame>
  );
}
