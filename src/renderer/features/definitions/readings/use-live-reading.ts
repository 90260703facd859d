import type { Reading } from '@shared/definitions/readings/readings';
import type { ListedDevice } from '@shared/devices/device-state';
import { useApi } from '../../../api/queries';
import { useSimulation } from '../../simulations';

const POLL_MS = 500;

const fitnessOf = ({ presence, firmware }: ListedDevice) =>
  2 * Number(presence === 'online') + Number(firmware !== 'outdated');

/** The devices of a definition. Those that are online come first, and of them those with its current firmware. */
export function useDevicesOf(definition: string | undefined) {
  const { data } = useApi('GET devices', { query: { all: true, orderBy: 'name' }, enabled: definition !== undefined });
  return (data?.items ?? [])
    .filter(({ deviceDefinition }) => deviceDefinition === definition)
    .sort((a, b) => fitnessOf(b) - fitnessOf(a));
}

export interface LiveReading {
  value?: number;
  text?: string;
  unit?: string;
  at?: number;
  /** Why there is no value to take. */
  obstacle?: string;
  warning?: string;
}

/** What a device last reported, if that has passed through the saved definition's filters. */
export function useLiveReading(device: string | undefined, { endpoint }: Reading): LiveReading {
  const { data: view } = useApi('GET devices/:id/state', { params: { id: device }, refetchInterval: POLL_MS });
  const simulation = useSimulation(device).data;
  if (!device)
    return { obstacle: 'No device has this definition yet. Choose Run its firmware, or add a device and flash it.' };
  if (!view) return {};
  const monitor = view.subsystems.flatMap(({ monitors }) => monitors).find((each) => each.endpoint === endpoint);
  if (!monitor) return { obstacle: 'This reading is not published. Give it a name, and do not mark it internal.' };
  if (simulation?.running && simulation.engine !== 'firmware')
    return { obstacle: `${device} is a virtual device now, which makes its values up. Run its firmware instead.` };
  if (view.firmware === 'outdated')
    return {
      obstacle: `${device} runs other firmware than the saved definition gives, perhaps with other filters. Update it first.`,
    };
  const { text, at } = view.values[monitor.endpoint] ?? {};
  if (text === undefined) return { obstacle: `${device} has not reported it yet.` };
  if (text.trim() === '' || !Number.isFinite(Number(text)))
    return { obstacle: `${device} reports "${text}": it cannot read the sensor.` };
  const warning =
    view.presence !== 'online'
      ? `${device} is ${view.presence}, so this is its last report.`
      : view.firmware === 'unknown'
        ? `${device} has not said which firmware it runs. The points are right only if it has the saved filters.`
        : undefined;
  const unit = monitor.reading.kind === 'number' ? monitor.reading.unit : undefined;
  return { value: Number(text), text, unit, at, warning };
}
