import { lazy, Suspense, type ReactNode } from 'react';
import type { Tile } from '@shared/entities/dashboard';
import { Loading } from '../../ui/loading';
import type { TimeWindow } from '../telemetry';
import { DeviceTile } from './device-tile';

// The chart library loads only for a dashboard that has a chart.
const ChartTile = lazy(() => import('./chart-tile'));

export function TileView({ tile, time, tools }: { tile: Tile; time: TimeWindow; tools: ReactNode }) {
  if (tile.kind !== 'chart') return <DeviceTile key={tile.sources[0]!.device} {...{ tile, tools }} />;
  return (
    <Suspense fallback={<Loading />}>
      <ChartTile {...{ tile, time, tools }} />
    </Suspense>
  );
}
