import type { ActionControl, MonitorReading, Subsystem, SubsystemMonitor } from '../definitions/subsystem';
import { capitalise } from '../text/capitalise';
import { isPlainObject } from '../values';
import { restingValueOf } from './controls';
import type { NativeSide } from './native-side';
import type { ResolvedEntity } from './profile';

/** The states of one entity, by the names of its monitors. */
type States = Record<string, string | undefined>;

/** All that is particular to one kind of ESPHome entity. */
export interface EntityKind {
  /** Declares its monitors and actions. */
  describe(entity: EntityBuilder): void;
  /** The first level of its topics, where that is not the kind's name. */
  topicLevel?: string;
  /** C++ for a kind that ESPHome's own MQTT client leaves out; see `mqtt-bridge.ts`. */
  bridge?: string;
  /** Its states on a virtual device that has just started, where its controls do not say. */
  initial?: States;
  /** What an action changes on a virtual device, besides the setting that it names. */
  obey?(action: string, payload: string, states: States): States | undefined;
  native: NativeSide;
}

/** The firmware goes by bytes. */
export const objectIdOf = (name: string) =>
  Array.from(new TextEncoder().encode(name), (byte) => String.fromCharCode(byte))
    .join('')
    .replace(/[^\w-]/g, '_')
    .toLowerCase();

/** Where ESPHome's MQTT client puts a state or takes a command, unless it is told otherwise. */
export const entityEndpoint = (topicLevel: string, objectId: string, level: string, direction: 'state' | 'command') =>
  [topicLevel, objectId, level, direction].filter(Boolean).join('/');

/** Gives the endpoint of a topic, or nothing for one that is not the device's. */
export type EndpointOf = (topic: string) => string | undefined;

interface MonitorOptions extends Partial<SubsystemMonitor> {
  /** The topic level after the entity's, if it has several topics. By default the monitor's name. */
  level?: string;
}

const MAIN_MONITORS = ['state', 'value'];
const wordsOf = (name: string) => capitalise(name.replaceAll('_', ' '));

/** What a kind describes an entity with: ESPHome's facts in, a subsystem out. */
export class EntityBuilder {
  readonly subsystem: Subsystem;
  readonly platform: string;

  constructor(
    private readonly entity: ResolvedEntity,
    private readonly topicLevel: string,
    private readonly endpointOf: EndpointOf,
  ) {
    const category = this.text('entity_category');
    this.platform = entity.platform;
    this.subsystem = {
      name: entity.objectId,
      type: entity.kind,
      label: entity.name,
      category: category === 'config' || category === 'diagnostic' ? category : undefined,
      deviceClass: this.text('device_class'),
      actions: [],
      monitors: [],
    };
  }

  /** A setting such as `visual.min_temperature`, or else what its driver sets under that name. */
  private fact(path: string): unknown {
    const { settings, calls } = this.entity;
    const setting = path.split('.').reduce<unknown>((at, key) => (isPlainObject(at) ? at[key] : undefined), settings);
    const given = calls[`set_${path}`];
    return given?.length === 1 && !Array.isArray(setting) ? (setting ?? given[0]) : (setting ?? given);
  }

  has(path: string): boolean {
    return Boolean(this.fact(path)) || this.entity.calls[`set_${path}`]?.at(-1) === true;
  }

  number(path: string): number | undefined {
    const value = this.fact(path);
    return typeof value === 'number' ? value : undefined;
  }

  text(path: string): string | undefined {
    const value = this.fact(path);
    return typeof value === 'string' && value !== '' ? value : undefined;
  }

  list(path: string): unknown[] {
    return [this.fact(path) ?? []].flat();
  }

  texts(path: string): string[] {
    return this.list(path).filter((item) => typeof item === 'string');
  }

  /** The texts that its driver gives, which hold whatever form its settings have. */
  given(method: string): string[] {
    return (this.entity.calls[method] ?? []).flat().filter((item) => typeof item === 'string');
  }

  derivesFrom(className: string): boolean {
    return this.entity.ancestors.includes(className);
  }

  /** When a polled entity first reports, and how often. */
  get timing(): Partial<SubsystemMonitor> {
    const seconds = this.number('update_interval') ?? Infinity;
    // "never" is 2^32 milliseconds. A filter may hold any reading back, and a template needs a lambda to have one.
    const isSure = seconds < 4e6 && !this.has('filters') && (this.platform !== 'template' || this.has('lambda'));
    if (!isSure) return { mayStaySilent: true };
    const warmUp = this.number('warmup_time');
    return { intervalSeconds: seconds || undefined, firstReportSeconds: warmUp && warmUp + seconds };
  }

  /** Nothing if the topic is switched off, made by a lambda, or outside the device's prefix. */
  private endpoint(level: string, direction: 'state' | 'command'): string | undefined {
    const own = this.entity.settings[[level, direction, 'topic'].filter(Boolean).join('_')];
    if (own === undefined) return entityEndpoint(this.topicLevel, this.entity.objectId, level, direction);
    const endpoint = typeof own === 'string' ? this.endpointOf(own) : undefined;
    if (endpoint === undefined)
      this.subsystem.problem ??= own
        ? `Its ${direction} topic is not under the device's name, where Wirebench listens.`
        : `Its ${direction} topic is switched off.`;
    return endpoint;
  }

  private descriptionOf(name: string): string {
    return MAIN_MONITORS.includes(name) ? this.entity.name : wordsOf(name);
  }

  monitor(name: string, reading: MonitorReading, { level, ...options }: MonitorOptions = {}): void {
    const endpoint = options.endpoint ?? this.endpoint(level ?? (MAIN_MONITORS.includes(name) ? '' : name), 'state');
    if (endpoint === undefined) return;
    this.subsystem.monitors.push({
      name,
      description: this.descriptionOf(name),
      connectionType: 'mqtt',
      reading,
      entityKind: this.entity.kind,
      ...options,
      endpoint,
    });
  }

  action(
    name: string,
    control: ActionControl,
    {
      level = '',
      value,
      monitor,
      description,
    }: { level?: string; value?: unknown; monitor?: string; description?: string },
  ): void {
    const endpoint = this.endpoint(level, 'command');
    if (endpoint === undefined) return;
    value ??= restingValueOf(control);
    this.subsystem.actions.push({
      name,
      description: description ?? wordsOf(name),
      endpoint,
      connectionType: 'mqtt',
      payload: { type: typeof value === 'string' ? 'str' : 'json', value },
      control,
      monitor,
    });
  }

  /** Buttons that each send a word, by default their name in capitals. */
  buttons(names: (string | false)[], monitor?: string): void {
    for (const name of names) if (name) this.action(name, { kind: 'button' }, { value: name.toUpperCase(), monitor });
  }

  /** A value that is both reported and set. The main one's action is named after its control. */
  setting(name: string, control: ActionControl, options: MonitorOptions & { value?: unknown } = {}): void {
    const { value, reading = readingFor(control), ...monitor } = options;
    const isMain = MAIN_MONITORS.includes(name);
    this.monitor(name, reading, monitor);
    this.action(isMain ? (['switch', 'light'].includes(control.kind) ? control.kind : 'set') : name, control, {
      level: isMain ? '' : (options.level ?? name),
      description: options.description ?? this.descriptionOf(name),
      value,
      monitor: name,
    });
  }
}

export const decimalsIn = (step: number) => Number(step.toPrecision(5)).toString().split('.')[1]?.length ?? 0;

function readingFor(control: ActionControl): MonitorReading {
  if (control.kind === 'slider') return { kind: 'number', unit: control.unit, decimals: decimalsIn(control.step) };
  if (control.kind === 'switch') return { kind: control.on === 'ON' ? 'binary' : 'text' };
  if (control.kind === 'text') return { kind: 'text', secret: control.secret };
  return { kind: control.kind === 'light' ? 'json' : control.kind === 'moment' ? 'moment' : 'text' };
}
