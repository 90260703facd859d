import type { ActionArgument } from '../profile/action-arguments';
import type { MomentParts } from '../profile/moment';

export type LightChannel = 'brightness' | 'colour' | 'white';

/** The control that suits an action. */
export type ActionControl =
  | { kind: 'button' }
  | { kind: 'switch'; on: string; off: string }
  | { kind: 'slider'; min: number; max: number; step: number; unit?: string; boxOnly?: true }
  | { kind: 'select'; options: string[] }
  | { kind: 'text'; minLength: number; maxLength: number; secret?: true }
  | { kind: 'moment'; parts: MomentParts }
  /** A button of an alarm panel. Its value is the code. */
  | { kind: 'code'; command: string; required: boolean }
  /** A user-defined action's. Its value is an object with each of them. */
  | { kind: 'arguments'; fields: ActionArgument[] }
  /** ESPHome's JSON light command: `{state, brightness, color: {r, g, b}, effect}`. Without `channels` it has brightness and colour. */
  | { kind: 'light'; effects: string[]; channels?: LightChannel[]; mireds?: [coldest: number, warmest: number] };

export interface SubsystemAction {
  /** Unique in its subsystem, and fit for a URL. */
  name: string;
  description: string;
  /** The topic is `{device}/{endpoint}`. */
  endpoint: string;
  connectionType: 'mqtt';
  /** `value` is what is sent when the caller gives none. */
  payload: { type: 'json' | 'str'; value: unknown };
  control: ActionControl;
  /** The monitor of the same subsystem that reports the effect. */
  monitor?: string;
}

/** What a monitor reports. `typical` is the range in which a virtual device wanders; without it the value follows an action. */
export type MonitorReading =
  | { kind: 'number'; unit?: string; decimals: number; typical?: [min: number, max: number] }
  | { kind: 'binary'; words?: [on: string, off: string] }
  | { kind: 'text'; options?: string[]; secret?: true }
  | { kind: 'moment' }
  | { kind: 'json' };

export interface SubsystemMonitor {
  name: string;
  description: string;
  endpoint: string;
  connectionType: 'mqtt';
  reading: MonitorReading;
  /** The key that holds its value, where the payload is a JSON object. */
  field?: string;
  /** The kind of ESPHome entity that it is of. A keep-alive is of none. */
  entityKind?: string;
  /** Seconds between reports; absent when it speaks only on a change. */
  intervalSeconds?: number;
  /** How long after a start its first report can take, where that is more than a moment. */
  firstReportSeconds?: number;
  /** It says nothing until something happens, such as a tag being read. */
  waitsForEvent?: true;
  /** Nothing says that a sound device reports it soon after starting. */
  mayStaySilent?: true;
  /** Only its driver knows whether it exists, so it is shown once it has been reported. */
  optional?: true;
}

/** What one part of a device, or one other ESPHome entity, offers over MQTT. */
export interface Subsystem {
  /** The part's name or the entity's object id, unique in its definition and fit for a URL. */
  name: string;
  /** The part's type in the catalogue, or the kind of entity. */
  type: string;
  isPart?: true;
  /** ESPHome's name for it. */
  label?: string;
  category?: 'config' | 'diagnostic';
  deviceClass?: string;
  /** Why some or all of it cannot be reached. */
  problem?: string;
  actions: SubsystemAction[];
  monitors: SubsystemMonitor[];
}
