import { isNan, readingOf, type Reading } from '@shared/alerts/reading';
import type { SubsystemMonitor } from '@shared/definitions/subsystem';
import type { Device } from '@shared/entities/device';
import { PRESENCES } from '@shared/devices/device-state';
import { valueOfText } from '@shared/links/payload';
import type { Redactor } from '@shared/secrets/redactor';
import { isPlainObject } from '@shared/values';
import type { DeviceReport } from '../devices';
import type { Metrics } from './metric-names';

/** A device chooses these, and each new one is a series that Prometheus keeps. */
const LONGEST_TEXT = 200;
const MOST_FIELDS = 32;

const inSeconds = (time?: number) => time && time / 1000;

/** The value itself, or each key of a JSON object. Of those keys, only the monitor's own may be a text. */
function readingsIn(text: string, monitor: SubsystemMonitor): [field: string | undefined, Reading][] {
  // An id made of digits is no quantity.
  if (monitor.reading.kind === 'text' && !monitor.field) return [[undefined, { text, number: undefined }]];
  const value = valueOfText(text);
  const fields = isPlainObject(value) ? Object.keys(value).slice(0, MOST_FIELDS) : [undefined];
  return fields.flatMap((field) => {
    const reading = field === '' ? undefined : readingOf({ value, raw: text }, field);
    return reading && (reading.number !== undefined || field === monitor.field) ? [[field, reading]] : [];
  });
}

/** Of the real board, or of its simulation. Passwords are left out for admins too, since Prometheus keeps what it gets. */
export function addDeviceMetrics(metrics: Metrics, device: Device, report: DeviceReport, redactor: Redactor): void {
  const { state, health, values, layout } = report;
  const shown = (text?: string) => text && redactor.values(text).slice(0, LONGEST_TEXT);
  const who = { device: device.name, simulated: String(state.simulated) };
  const { deviceDefinition: definition, site, uid } = device;
  metrics.add('wirebench_device_info', 1, { ...who, uid, definition, site, version: shown(state.version) });
  metrics.add('wirebench_device_online', state.presence === 'online', who);
  for (const presence of PRESENCES)
    metrics.add('wirebench_device_presence', presence === state.presence, { ...who, presence });
  metrics.add('wirebench_device_last_seen_timestamp_seconds', inSeconds(state.lastSeen), who);
  const { percent, volts } = state.battery ?? {};
  metrics.add('wirebench_device_battery_ratio', percent && percent / 100, who);
  metrics.add('wirebench_device_battery_volts', volts, who);
  metrics.add('wirebench_device_signal_dbm', health.signal, who);
  metrics.add('wirebench_device_start_time_seconds', inSeconds(health.startedAt), who);
  metrics.add('wirebench_device_free_memory_bytes', health.freeMemory, who);
  if (health.resetReason) metrics.add('wirebench_device_reset_info', 1, { ...who, reason: shown(health.resetReason) });
  metrics.add('wirebench_device_alerts', state.alerts.length, who);

  for (const monitor of layout.subsystems.flatMap(({ monitors }) => monitors)) {
    const { endpoint, reading: kind } = monitor;
    const latest = values[endpoint];
    if (!latest || layout.secrets.has(endpoint)) continue;
    metrics.add('wirebench_reading_timestamp_seconds', inSeconds(latest.at), { ...who, endpoint });
    for (const [field, reading] of readingsIn(latest.text, monitor)) {
      const labels = { ...who, endpoint, field: shown(field) };
      const unit = kind.kind === 'number' && field === monitor.field ? kind.unit : undefined;
      const number = kind.kind === 'number' && isNan(reading) ? NaN : reading.number;
      if (number === undefined) metrics.add('wirebench_reading_info', 1, { ...labels, text: shown(reading.text) });
      else metrics.add('wirebench_reading', number, { ...labels, unit });
    }
  }
}
