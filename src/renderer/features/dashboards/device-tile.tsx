import { Anchor, Text } from '@mantine/core';
import { Suspense, type CSSProperties, type ReactNode } from 'react';
import { Link } from 'react-router';
import { devicePath } from '@shared/devices/paths';
import type { Tile } from '@shared/entities/dashboard';
import type { DeviceView } from '@shared/devices/device-state';
import { numberOf } from '@shared/links/payload';
import { readingIn, shownReading } from '@shared/profile/readings';
import { Age } from '../../ui/age';
import { Loading } from '../../ui/loading';
import { SimulatedBadge } from '../../ui/simulated-badge';
import { PresenceBadge, SubsystemPanel, useLiveValues } from '../devices';
import { describeMonitors } from '../telemetry';
import classes from './dashboards.module.css';
import { Gauge } from './gauge';
import { TileFrame } from './tile-frame';
import { useDeviceStates } from './use-device-states';

const SHORT_TEXT = 16;
const LONGEST_TEXT = 300;

function partsOf({ sources: [source] }: Tile, { subsystems }: Pick<DeviceView, 'subsystems'> = { subsystems: [] }) {
  const { endpoint, field, subsystem: name } = source!;
  const subsystem = subsystems.find((each) => each.name === name);
  const read = describeMonitors(subsystems).find(
    ({ monitor }) => monitor.endpoint === endpoint && monitor.field === field,
  );
  return { subsystem, monitor: read?.monitor, title: subsystem?.label ?? read?.title ?? name ?? endpoint! };
}

function LiveContent({ tile, device, state }: { tile: Tile; device: string; state: DeviceView }) {
  const values = useLiveValues(device, state);
  const { subsystem, monitor, title } = partsOf(tile, state);
  if (tile.kind === 'control' && subsystem) {
    return (
      <Suspense fallback={<Loading />}>
        <SubsystemPanel {...{ device, subsystem, values }} />
        {state.presence === 'asleep' && <p className={classes.note}>Commands wait until it wakes.</p>}
      </Suspense>
    );
  }
  if (!monitor) return <p className={classes.note}>{`${device} has no "${title}" now.`}</p>;
  const value = values[monitor.endpoint];
  const text = (value?.text && shownReading(monitor, value.text)) || '–';
  const isAlerting = state.alerts.some(({ endpoint }) => endpoint === monitor.endpoint);
  return (
    <>
      {tile.kind === 'gauge' ? (
        <Gauge
          {...{ text, isAlerting }}
          label={title}
          value={value && numberOf(readingIn(monitor, value.text))}
          min={tile.min!}
          max={tile.max!}
        />
      ) : text.length > SHORT_TEXT ? (
        <output aria-live="off" aria-label={title} className={classes.longReading}>
          {text.length > LONGEST_TEXT ? `${text.slice(0, LONGEST_TEXT)}…` : text}
        </output>
      ) : (
        <div className={classes.reading}>
          <output aria-live="off" aria-label={title} style={{ '--letters': text.length } as CSSProperties}>
            {text}
          </output>
        </div>
      )}
      <Text size="xs" c="dimmed" ta="center">
        {isAlerting && <b className={classes.alert}>Alert </b>}
        {value?.at ? <Age time={value.at} /> : value ? 'Retained by the broker' : 'No value yet'}
      </Text>
    </>
  );
}

/** A value, a gauge or a control. */
export function DeviceTile({ tile, tools }: { tile: Tile; tools: ReactNode }) {
  const { device } = tile.sources[0]!;
  const { state, problem } = useDeviceStates([device])[0]!;
  const about = state && (
    <>
      {state.simulated && <SimulatedBadge />}
      {state.presence !== 'online' && <PresenceBadge presence={state.presence} />}
      <Anchor component={Link} to={devicePath(device)} size="xs" ff="monospace">
        {device}
      </Anchor>
    </>
  );
  return (
    <TileFrame title={tile.title || partsOf(tile, state).title} {...{ about, tools }}>
      {state ? <LiveContent {...{ tile, device, state }} /> : !problem && <Loading />}
      {problem && <p className={classes.note}>{problem}</p>}
    </TileFrame>
  );
}
