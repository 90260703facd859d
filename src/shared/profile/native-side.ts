import type { ResolvedEntity } from './profile';

export type NativeValue = boolean | number | string;
export type NativeFields = Record<string, NativeValue | NativeValue[] | undefined>;

/** A message of the native API, by its fields' names. One that is left out is zero, as in protobuf. */
export class NativeMessage {
  constructor(readonly fields: NativeFields = {}) {}

  flag(name: string): boolean {
    return this.fields[name] === true;
  }

  number(name: string): number {
    const value = this.fields[name];
    return typeof value === 'number' ? value : 0;
  }

  /** A float as it was written in the YAML: 0.1, not 0.10000000149. */
  decimal(name: string): number | undefined {
    const value = this.number(name);
    return Number.isFinite(value) ? Number(value.toPrecision(7)) : undefined;
  }

  text(name: string): string {
    const value = this.fields[name];
    return typeof value === 'string' ? value : '';
  }

  texts(name: string): string[] {
    return [this.fields[name]].flat().filter((item) => typeof item === 'string');
  }

  numbers(name: string): number[] {
    return [this.fields[name]].flat().filter((item) => typeof item === 'number');
  }

  /** An enum, whose `words` are in the order of its values. */
  word(name: string, words: readonly string[], otherwise = 'unknown'): string {
    return words[this.number(name)] ?? otherwise;
  }

  words(name: string, words: readonly string[]): string[] {
    return this.numbers(name).flatMap((value) => words[value] ?? []);
  }
}

/** The fields of a command, or nothing for a payload that ESPHome's MQTT client would ignore. */
export type NativeCommand = (payload: string, state: NativeMessage, listed: NativeMessage) => NativeFields | undefined;

/** How a kind of entity is spoken of over the native API. Payloads are those of ESPHome's MQTT client, by topic level. */
export interface NativeSide {
  /** What ESPHome would have resolved, going by how the device lists it. The platform is `template` unless it is given. */
  resolve?(listed: NativeMessage): Partial<Pick<ResolvedEntity, 'platform' | 'settings' | 'calls'>>;
  /** A level that the entity has no monitor for is dropped. */
  report?(state: NativeMessage, listed: NativeMessage): Record<string, string | undefined>;
  commands?: Record<string, NativeCommand>;
}

/** As C's `%.*f`, which rounds a tie to the even side where `toFixed` rounds it up. Negative decimals round to tens. */
export function fixed(value: number, decimals: number): string {
  if (Number.isNaN(value)) return 'nan';
  const sign = value < 0 || Object.is(value, -0) ? '-' : '';
  const size = Math.abs(value);
  if (size === Infinity) return `${sign}inf`;
  if (decimals < 0) return sign + fixed(Math.round(size / 10 ** -decimals) * 10 ** -decimals, 0);
  if (size >= 1e21) return sign + BigInt(size) + (0).toFixed(decimals).slice(1);
  const scaled = size * 10 ** decimals;
  return sign + (scaled % 2 === 0.5 ? Math.floor(scaled) / 10 ** decimals : size).toFixed(decimals);
}

/** For a measurement that is not reported until there is one. */
export const fixedIfKnown = (value: number, decimals: number) =>
  Number.isNaN(value) ? undefined : fixed(value, decimals);

export const onOff = (isOn: boolean) => (isOn ? 'ON' : 'OFF');

/** `{[field]: value}`, or nothing without a value. */
export const fieldOf = (field: string, value: NativeValue | undefined) =>
  value === undefined ? undefined : { [field]: value };

/** The place of a word in an enum, in any letter case. */
export function placeOf(payload: string, words: readonly string[]): number | undefined {
  const place = words.findIndex((word) => word.toLowerCase() === payload.toLowerCase());
  return place < 0 ? undefined : place;
}

export const switchedBy = (payload: string, isOn: boolean, on = 'on', off = 'off'): boolean | undefined =>
  [true, false, !isOn][placeOf(payload, [on, off, 'toggle']) ?? -1];

export const setsSwitch =
  (field: string, on?: string, off?: string): NativeCommand =>
  (payload, state) =>
    fieldOf(field, switchedBy(payload, state.flag(field), on, off));

export const setsWord =
  (field: string, words: readonly string[]): NativeCommand =>
  (payload) =>
    fieldOf(field, placeOf(payload, words));

/** A `whole` of 100 takes a percentage. */
export const setsNumber =
  (field: string, whole = 1): NativeCommand =>
  (payload) =>
    payload.trim() && Number.isFinite(Math.fround(Number(payload))) ? { [field]: Number(payload) / whole } : undefined;

export const setsText =
  (field: string): NativeCommand =>
  (payload) => ({ [field]: payload });
