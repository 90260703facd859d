import type { Subsystem, SubsystemAction, SubsystemMonitor } from '@shared/definitions/subsystem';
import { valueOfText } from '@shared/links/payload';
import { DEVICE_ENDPOINTS } from '@shared/links/device-event';
import { RESTING_LIGHT, stateAfter } from '@shared/profile/controls';
import { kindNamed } from '@shared/profile/kinds';
import { readingIn } from '@shared/profile/readings';
import { textOfInput } from '@shared/twins/input-value';
import type { InputValue } from '@shared/twins/twin';

/** How far a reading moves between reports, as a share of its typical range. */
const WANDER = 0.08;
const CHANCE_OF_EVENT = 0.2;

const isDevicesOwn = ({ endpoint }: SubsystemMonitor) => Object.values<string>(DEVICE_ENDPOINTS).includes(endpoint);
const setterOf = ({ actions }: Subsystem, { name }: SubsystemMonitor) =>
  actions.find(({ monitor, control }) => monitor === name && control.kind !== 'button' && control.kind !== 'code');

function restingState({ control, payload }: SubsystemAction): string {
  if (control.kind === 'switch') return control.off;
  if (control.kind !== 'light') return String(payload.value);
  const { channels = ['brightness', 'colour'], effects, mireds } = control;
  const { state, brightness, color, effect } = RESTING_LIGHT;
  return JSON.stringify({
    state,
    ...(channels.includes('brightness') && { brightness }),
    ...(channels.includes('colour') && { color_mode: 'rgb', color }),
    ...(effects.length > 0 && { effect }),
    color_temp: mireds?.[0],
  });
}

/** Nothing for a sensor, which nothing sets. */
function initialState(subsystem: Subsystem, monitor: SubsystemMonitor): string | undefined {
  const setter = setterOf(subsystem, monitor);
  const stated = kindNamed(monitor.entityKind)?.initial?.[monitor.name];
  if (!setter) return stated;
  return (stated && stateAfter(setter.control, stated)) ?? restingState(setter);
}

/** The made-up hardware behind a device's subsystems: outputs follow their commands, and sensors wander. */
export class VirtualParts {
  /** Payloads by endpoint. */
  readonly states = new Map<string, string>();
  /** The monitors that no action drives. */
  readonly sensors: SubsystemMonitor[] = [];
  private readonly subsystems: Subsystem[];
  private readonly held = new Set<string>();
  private readonly levels = new Map<string, number>();

  constructor(
    subsystems: Subsystem[],
    private readonly random: () => number = Math.random,
  ) {
    this.subsystems = subsystems.map((subsystem) => ({
      ...subsystem,
      monitors: subsystem.monitors.filter((monitor) => !monitor.optional && !isDevicesOwn(monitor)),
    }));
    for (const subsystem of this.subsystems) {
      for (const monitor of subsystem.monitors) {
        const initial = initialState(subsystem, monitor);
        if (initial !== undefined) this.write(monitor, initial);
        else if (this.sensors.push(monitor) && !monitor.waitsForEvent) this.measure(monitor);
        else if (monitor.reading.kind === 'binary') this.write(monitor, 'OFF');
      }
    }
  }

  /** The endpoints whose state the command set. */
  command(endpoint: string, payload: string): string[] {
    const changed = new Set<string>();
    for (const subsystem of this.subsystems) {
      const { monitors, actions } = subsystem;
      const action = actions.find((each) => each.endpoint === endpoint && this.isMeant(subsystem, each, payload));
      if (!action) continue;
      const set = (monitor: SubsystemMonitor, state?: string) =>
        state !== undefined && changed.add(this.write(monitor, state));
      const own = monitors.find(({ name }) => name === action.monitor);
      if (own) set(own, stateAfter(action.control, payload, this.read(own)));
      const states = Object.fromEntries(monitors.map((monitor) => [monitor.name, this.read(monitor)]));
      const effects = kindNamed(monitors[0]?.entityKind)?.obey?.(action.name, payload, states);
      for (const monitor of monitors) set(monitor, effects?.[monitor.name]);
    }
    return [...changed];
  }

  /** A deep sleep is a restart, which only stored values outlast. */
  restart(): void {
    for (const subsystem of this.subsystems.filter(({ type }) => type !== 'deep_sleep'))
      for (const monitor of subsystem.monitors.filter(({ entityKind }) => entityKind === 'number'))
        this.write(monitor, initialState(subsystem, monitor) ?? '0');
  }

  hold(endpoint: string, value: InputValue): void {
    const sensor = this.sensors.find((each) => each.endpoint === endpoint)!;
    this.write(sensor, textOfInput(value));
    this.held.add(endpoint);
  }

  /** Takes a new reading, and says whether there is something to report. */
  measure(monitor: SubsystemMonitor): boolean {
    const { endpoint, reading, waitsForEvent } = monitor;
    if (this.held.has(endpoint)) return reading.kind === 'number';
    const before = this.states.get(endpoint);
    if (reading.kind === 'number') {
      const [min, max] = reading.typical ?? [0, 100];
      const level = (this.levels.get(endpoint) ?? 0.25 + this.random() / 2) + (2 * this.random() - 1) * WANDER;
      this.levels.set(endpoint, Math.min(1, Math.max(0, level)));
      this.write(monitor, String(min + this.levels.get(endpoint)! * (max - min)));
      return true;
    }
    const happens = this.random() < CHANCE_OF_EVENT;
    if (reading.kind === 'text' && waitsForEvent) {
      const option = happens && reading.options?.[Math.floor(this.random() * reading.options.length)];
      return Boolean(option && this.write(monitor, option));
    }
    if (reading.kind === 'binary') this.write(monitor, happens && before === 'OFF' ? 'ON' : 'OFF');
    else this.write(monitor, reading.kind === 'json' ? '{"simulated":true}' : 'simulated');
    return this.states.get(endpoint) !== before;
  }

  /** Several actions may share an endpoint, and the payload then tells which is meant. */
  private isMeant({ monitors }: Subsystem, { control, payload, monitor }: SubsystemAction, sent: string): boolean {
    if (control.kind === 'button') return payload.value === sent.toUpperCase();
    if (control.kind === 'code') return sent === control.command || sent.includes(`"${control.command}"`);
    const own = monitors.find(({ name }) => name === monitor);
    return stateAfter(control, sent, own && this.read(own)) !== undefined;
  }

  private read(monitor: SubsystemMonitor): string | undefined {
    const payload = this.states.get(monitor.endpoint);
    return payload && readingIn(monitor, payload);
  }

  /** As ESPHome spells it, which pads a number entity to six decimals. Gives the endpoint. */
  private write({ endpoint, reading, field, entityKind }: SubsystemMonitor, state: string): string {
    const isNumber = reading.kind === 'number' && Number.isFinite(Number(state));
    const decimals = entityKind === 'number' ? 6 : isNumber ? Math.min(20, Math.max(0, reading.decimals)) : 0;
    const text = isNumber ? Number(state).toFixed(decimals) : state;
    const others = field ? (valueOfText(this.states.get(endpoint) ?? '{}') as object) : undefined;
    this.states.set(endpoint, field ? JSON.stringify({ ...others, [field]: isNumber ? Number(text) : text }) : text);
    return endpoint;
  }
}
