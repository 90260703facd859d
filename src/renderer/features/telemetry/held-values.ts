import type { DeviceView } from '@shared/devices/device-state';
import { numberOf } from '@shared/links/payload';
import type { History } from '@shared/telemetry/telemetry';

/**
 * A switch or a setting is reported only when it changes, so its last value holds for as long as the device was heard:
 * also through a range in which it was never reported. A sensor's reading holds until its next one is due.
 */
export function withHeldValues(series: History, state: DeviceView, from: number, to: number): History {
  const until = Math.min(to, state.presence === 'online' ? to : (state.lastSeen ?? -Infinity));
  const monitors = state.subsystems.flatMap((subsystem) => subsystem.monitors);
  const held = { ...series };
  for (const { endpoint, reading, intervalSeconds } of monitors) {
    const { text, at = Infinity } = state.values[endpoint] ?? {};
    const mean = numberOf(text);
    const isOverdue = at + 1000 * (intervalSeconds ?? Infinity) < from;
    if (held[endpoint] || isOverdue || mean === undefined || at >= from || until <= from) continue;
    held[endpoint] = [{ at: from, mean, min: mean, max: mean, ...(reading.kind === 'binary' && { onOff: true }) }];
  }
  for (const [endpoint, points] of Object.entries(held)) {
    const last = points.at(-1)!;
    const monitor = monitors.find((each) => each.endpoint === endpoint);
    const heldAt = state.values[endpoint]?.at ?? last.at;
    const at = Math.min(until, heldAt + 1000 * (monitor?.intervalSeconds ?? Infinity));
    if ((last.onOff || monitor) && endpoint !== 'keepalive' && last.at < at)
      held[endpoint] = [...points, { ...last, at, min: last.mean, max: last.mean }];
  }
  return held;
}
