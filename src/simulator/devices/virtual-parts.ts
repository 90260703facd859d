import type { Subsystem, SubsystemAction, SubsystemMonitor } from '@shared/devices/subsystem';
import { isPlainObject } from '@shared/entities/description';
import { valueOfText } from '@shared/fleet/payload';
import { textOfInput } from '@shared/twins/input-value';
import type { InputValue } from '@shared/twins/twin';

/** How far a reading moves between reports, as a share of its typical range. */
const WANDER = 0.08;
const CHANCE_OF_EVENT = 0.2;

/** Where ESPHome starts an air conditioner. */
const FIRST_TEMPERATURE = 24;

const isClimate = (endpoint: string) => endpoint.startsWith('climate/');
/** ESPHome writes a number entity's state with six decimals, and a temperature with none. */
const asNumberState = (endpoint: string, value: number) => value.toFixed(isClimate(endpoint) ? 0 : 6);

function initialState({ control, payload, endpoint }: SubsystemAction): string | undefined {
  switch (control.kind) {
    case 'switch':
      return control.off;
    case 'slider':
      if (isClimate(endpoint)) return asNumberState(endpoint, FIRST_TEMPERATURE);
      return asNumberState(endpoint, Number(payload.value) || Math.max(control.min, Math.min(control.max, 0)));
    case 'select':
      return control.options[0];
    case 'light':
      return JSON.stringify({
        state: 'OFF',
        color_mode: 'rgb',
        brightness: 255,
        color: { r: 255, g: 255, b: 255 },
        effect: 'None',
      });
    case 'button':
      return undefined;
  }
}

/** The state after a command, or nothing for one that ESPHome would ignore. */
function nextState({ control, endpoint }: SubsystemAction, state: string, command: string): string | undefined {
  const word = command.toUpperCase();
  switch (control.kind) {
    case 'switch':
      if (word === 'TOGGLE') return state === control.on ? control.off : control.on;
      return [control.on, control.off].find((option) => option.toUpperCase() === word);
    case 'slider': {
      const value = Number.parseFloat(command);
      return value >= control.min && value <= control.max ? asNumberState(endpoint, value) : undefined;
    }
    case 'select':
      return control.options.find((option) => option.toUpperCase() === word);
    case 'light': {
      const change = valueOfText(command);
      if (!isPlainObject(change)) return undefined;
      const light = JSON.parse(state);
      for (const key of ['brightness', 'color', 'effect']) light[key] = change[key] ?? light[key];
      if (change.state === 'TOGGLE') light.state = light.state === 'ON' ? 'OFF' : 'ON';
      else if (change.state === 'ON' || change.state === 'OFF') light.state = change.state;
      if (light.state === 'OFF') light.effect = 'None';
      return JSON.stringify(light);
    }
    case 'button':
      return undefined;
  }
}

/** The made-up hardware behind a definition's subsystems: outputs follow their commands, and sensors wander. */
export class VirtualParts {
  /** Payloads by endpoint. */
  readonly states = new Map<string, string>();
  /** The monitors that no action drives. */
  readonly sensors: SubsystemMonitor[] = [];
  private readonly drivers: { action: SubsystemAction; endpoint: string; isStored: boolean }[] = [];
  private readonly held = new Set<string>();
  private readonly levels = new Map<string, number>();

  constructor(
    subsystems: Subsystem[],
    private readonly random: () => number = Math.random,
  ) {
    for (const { type, actions, monitors } of subsystems) {
      for (const monitor of monitors) {
        const action = actions.find((each) => each.monitor === monitor.name && each.control.kind !== 'button');
        if (action) {
          const isStored = type === 'deep_sleep' || !monitor.endpoint.startsWith('number/');
          this.drivers.push({ action, endpoint: monitor.endpoint, isStored });
          this.states.set(monitor.endpoint, initialState(action)!);
        } else if (monitor.endpoint !== 'keepalive') {
          this.sensors.push(monitor);
          this.measure(monitor);
        }
      }
    }
  }

  /** The endpoints whose state the command set. */
  command(endpoint: string, payload: string): string[] {
    return this.drivers
      .filter(({ action }) => action.endpoint === endpoint)
      .flatMap((driver) => {
        const state = nextState(driver.action, this.states.get(driver.endpoint)!, payload);
        if (state === undefined) return [];
        this.states.set(driver.endpoint, state);
        return [driver.endpoint];
      });
  }

  /** A deep sleep is a restart, which only stored values outlast. */
  restart(): void {
    for (const { action, endpoint, isStored } of this.drivers)
      if (!isStored) this.states.set(endpoint, initialState(action)!);
  }

  hold(endpoint: string, value: InputValue): void {
    const { reading } = this.sensors.find((sensor) => sensor.endpoint === endpoint)!;
    const isNumber = reading.kind === 'number' && typeof value === 'number';
    this.states.set(endpoint, isNumber ? value.toFixed(reading.decimals) : textOfInput(value));
    this.held.add(endpoint);
  }

  /** Takes a new reading, and says whether there is something to report. */
  measure({ endpoint, reading, waitsForEvent }: SubsystemMonitor): boolean {
    if (waitsForEvent && reading.kind === 'text') return false;
    if (this.held.has(endpoint)) return reading.kind === 'number';
    const before = this.states.get(endpoint);
    if (reading.kind === 'number') {
      const [min, max] = reading.typical ?? [0, 100];
      const level = (this.levels.get(endpoint) ?? 0.25 + this.random() / 2) + (2 * this.random() - 1) * WANDER;
      this.levels.set(endpoint, Math.min(1, Math.max(0, level)));
      const value = min + this.levels.get(endpoint)! * (max - min);
      this.states.set(endpoint, value.toFixed(Math.min(20, Math.max(0, reading.decimals))));
      return true;
    }
    const happens = before !== undefined && this.random() < CHANCE_OF_EVENT;
    if (reading.kind === 'binary') this.states.set(endpoint, happens && before === 'OFF' ? 'ON' : 'OFF');
    else this.states.set(endpoint, reading.kind === 'json' ? '{"simulated":true}' : 'simulated');
    return this.states.get(endpoint) !== before;
  }
}
