/** The control that suits an action. */
export type ActionControl =
  | { kind: 'button' }
  | { kind: 'switch'; on: string; off: string }
  | { kind: 'slider'; min: number; max: number; step: number; unit?: string }
  | { kind: 'select'; options: string[] }
  /** ESPHome's JSON light command: `{state, brightness, color: {r, g, b}, effect}`. */
  | { kind: 'light'; effects: string[] };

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
  | { kind: 'binary' }
  | { kind: 'text' }
  | { kind: 'json' };

export interface SubsystemMonitor {
  name: string;
  description: string;
  endpoint: string;
  connectionType: 'mqtt';
  reading: MonitorReading;
  /** Seconds between reports; absent when it speaks only on a change. */
  intervalSeconds?: number;
  /** How long after a start its first report can take, where that is more than a moment. */
  firstReportSeconds?: number;
  /** It says nothing until something happens, such as a tag being read. */
  waitsForEvent?: true;
}

/** What one component of a device offers over MQTT. */
export interface Subsystem {
  /** The component's name, unique in its definition and fit for a URL. */
  name: string;
  /** The component's type in the catalogue. */
  type: string;
  actions: SubsystemAction[];
  monitors: SubsystemMonitor[];
}
