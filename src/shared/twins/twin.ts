import type { CheckStep } from '../checks/check';
import { notificationTopic } from '../broker/topics';

/** A number input that is `null` cannot be read, which ESPHome reports as `nan`. */
export type InputValue = boolean | number | string | null;

interface Terminal {
  endpoint: string;
  name: string;
  /** The chip's pin that it is wired to. */
  gpio?: number;
  /** It is on while its pin is low. */
  inverted?: boolean;
}

/** What a pin or a stood-in driver reads, before its filters. */
export interface TwinInput extends Terminal {
  kind: 'binary' | 'number' | 'text' | 'tag' | 'clock';
  initial: InputValue;
  unit?: string | null;
}

/** `pin` is whether it is high, `level` a duty cycle from 0 to 1, and `count` the number of codes sent. */
export interface TwinOutput extends Terminal {
  kind: 'pin' | 'level' | 'colours' | 'bytes' | 'count';
}

export type OutputValue = boolean | number | string | string[];

/** What a twin's program says of itself when it starts. It is made in `resources/esphome`. */
export interface TwinManifest {
  inputs: TwinInput[];
  outputs: TwinOutput[];
  standIns: { component: string; name: string | null }[];
  /** Actions and conditions that only the real driver has. They do nothing, or are false. */
  skippedActions: string[];
  /** Each item is a set of inputs that together end a deep sleep. `null` is any change. */
  wakesOn: Record<string, boolean | null>[];
  /** `null` without MQTT. */
  topicPrefix: string | null;
  /** Where a board would listen for updates. */
  updatePort: number | null;
  keepsValuesWithoutPower: boolean;
}

/** `line` is in the definition's own YAML, or in its included `file`. */
export interface CompileProblem {
  message: string;
  line?: number;
  file?: string;
}

export interface TwinFailure {
  message: string;
  problems?: CompileProblem[];
}

export interface TwinView {
  state: 'building' | 'running' | 'asleep' | 'off' | 'crashed' | 'failed';
  power: boolean;
  network: boolean;
  /** Why it crashed, or why its latest build failed, which an update's may have while it runs on. */
  failure?: TwinFailure;
  manifest?: TwinManifest;
  /** By endpoint. */
  inputs: Record<string, InputValue>;
  outputs: Record<string, OutputValue>;
  /** How often each action of the definition's rules has run since this firmware was loaded, by its `firingKeys`. */
  ran: Record<string, number>;
  /** The steps so far, while a check is being recorded. */
  recording?: CheckStep[];
}

/** Carries the `TwinView`, a few times a second at most. */
export const twinTopic = (device: string) => notificationTopic('twins', 'update', device);

export const describeProblem = ({ message, line, file }: CompileProblem) =>
  line === undefined ? message : `Line ${line}${file ? ` of ${file}` : ''}: ${message}`;

export const describeFailure = ({ message, problems = [] }: TwinFailure) =>
  [message, ...problems.map(describeProblem)].join('\n');

/** A line of a twin's log. */
export const WAITING_FOR_BUILD = 'Waiting for another build to end.';
