import type { SubsystemMonitor } from '../definitions/subsystem';
import { SECRET_MASK } from '../entities/entity';
import { numberOf, spelledValueOf, valueOfText } from '../links/payload';
import { exactText } from '../text/json-text';
import { isPlainObject } from '../values';
import { textOfMoment } from './moment';

/** A monitor's own value in a payload, which may carry those of others too. */
export function readingIn({ field, reading }: SubsystemMonitor, payload: string): string | undefined {
  if (!field && reading.kind !== 'moment') return payload;
  const json = valueOfText(payload);
  if (!isPlainObject(json)) return undefined;
  return field ? json[field]?.toString() : textOfMoment(json);
}

/** Any other has a list of changes for its history. */
export const isCharted = ({ reading, field }: SubsystemMonitor) =>
  !field && (reading.kind === 'number' || reading.kind === 'binary');

/** For people: as it was sent, with its unit, but without the six decimals that ESPHome pads a number's setting to. */
export function shownReading(monitor: SubsystemMonitor, payload: string): string {
  const { reading } = monitor;
  const text = readingIn(monitor, payload) ?? '';
  if (reading.kind === 'moment') return text.replace('T', ' ');
  if (reading.kind === 'text') return reading.secret && text ? SECRET_MASK : text;
  if (reading.kind === 'binary') return reading.words?.[['ON', 'OFF'].indexOf(text)] ?? text;
  const json = spelledValueOf({ value: text, raw: text });
  // A light's other keys are shown by its controls.
  if (isPlainObject(json) && typeof json.state === 'string') return exactText(json.state);
  if (isPlainObject(json))
    return Object.entries(json)
      .map(([key, value]) => `${key}: ${exactText(value)}`)
      .join('\n');
  if (reading.kind !== 'number' || numberOf(text) === undefined) return text;
  const unpadded = /^-?\d+\.\d{6}$/.test(text) && reading.decimals < 6 ? text.replace(/\.?0+$/, '') : text;
  return `${unpadded} ${reading.unit ?? ''}`.trim();
}
