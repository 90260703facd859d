import type { Assembly, Claim } from './assembly';
import { ESP8266_RTC_PIN, isEsp8266, pinName, type Chip } from './chips';
import { secondsIn } from './param-kinds';
import { nameOf, slugOf, type Params, type NamedPart, type Part } from './part';
import type { ActionControl, MonitorReading, Subsystem } from './subsystem';
import { gpioIn } from './import/source';
import { expanderModes, type Wire } from './wires';
import { isRecord } from './yaml/reading';

/** Where an entity speaks, below the device's prefix. */
interface Endpoints {
  state?: string;
  command?: string;
}

/** Finds an entity of an imported entry, which may not have it. `key` is empty for the entry's own entity. */
export type EndpointFinder = (domain: string, key: string) => Endpoints | undefined;

type NumberReading = Omit<Extract<MonitorReading, { kind: 'number' }>, 'kind'>;
type Slider = Omit<Extract<ActionControl, { kind: 'slider' }>, 'kind'>;

export const PART_ID_PREFIX = 'part_';

export const idOf = (part: NamedPart, key = '') => `${PART_ID_PREFIX}${slugOf(part)}${key && `_${key}`}`;

export const i2cKeyOf = ({ sda, scl }: Params) => `i2c_${String(sda)}_${String(scl)}`;

/** The types that take a channel of the chip's RMT unit. */
export const RMT_USERS = ['neopixel', 'ir_climate', 'light.esp32_rmt_led_strip', 'remote_transmitter'];

/** What a component builds with. Each entity is declared once, and that gives both its YAML and its subsystem. */
export class PartBuilder {
  readonly subsystem: Subsystem;
  readonly chip: Chip;
  /** Of the entity that was named last, which the monitors that follow are of. */
  private entityKind?: string;

  constructor(
    readonly assembly: Assembly,
    readonly part: Part,
    readonly params: Params,
    private readonly findEndpoints?: EndpointFinder,
  ) {
    this.chip = assembly.chip;
    this.subsystem = { name: slugOf(part), type: part.type, isPart: true, actions: [], monitors: [] };
  }

  id(key = ''): string {
    const id = idOf(this.part, key);
    this.claim('entity', id);
    return id;
  }

  add(section: string, entry: Params): void {
    this.assembly.add(section, entry);
  }

  claim(kind: Claim['kind'], key: string | number, sharedAs?: string): void {
    this.assembly.claims.push({ part: this.part, kind, key: String(key), sharedAs });
  }

  pin(wire: Wire | undefined, { inverted = false, pull = 'none' } = {}) {
    if (wire === undefined) return undefined;
    // An expander without pull resistors to switch, such as the PCF8574, refuses the mode.
    const canPull = typeof wire === 'number' || expanderModes(wire).includes(`pull${pull}`);
    const mode = pull === 'none' || !canPull ? undefined : `INPUT_PULL${pull.toUpperCase()}`;
    const options = { mode, inverted: inverted || undefined };
    if (typeof wire !== 'number') return { ...wire, ...options };
    const number = pinName(this.chip, wire);
    return this.accepted(mode || inverted ? { number, ...options } : number);
  }

  /** A pin as it is written, with ESPHome's warning off if its user has accepted ours. */
  accepted(pin: unknown) {
    const gpio = gpioIn(pin, this.chip)!;
    const isAccepted =
      this.chip.variant && this.chip.strapping.includes(gpio) && this.part.acknowledged?.includes(`strapping:${gpio}`);
    return isAccepted ? { ...(isRecord(pin) ? pin : { number: pin }), ignore_strapping_warning: true } : pin;
  }

  /** The keys that make a GPIO binary sensor read a pin. */
  sensedPin(gpio: number | undefined, options?: { inverted?: boolean; pull?: string }) {
    const lacksInterrupts = isEsp8266(this.chip) && gpio === ESP8266_RTC_PIN;
    return { pin: this.pin(gpio, options), use_interrupt: lacksInterrupts ? false : undefined };
  }

  /** The keys that put an entry on the part's I2C bus. Parts that give the same `sharedAs` may share the address. */
  i2c(sharedAs?: string) {
    const address = this.params.address as string;
    this.claim('i2c address', `${i2cKeyOf(this.params)} ${address}`, sharedAs);
    return { i2c_id: this.i2cBus(), address };
  }

  i2cBus() {
    const { sda, scl } = this.params as { sda?: number; scl?: number };
    this.claim('i2c bus', i2cKeyOf(this.params));
    return this.assembly.share('i2c', i2cKeyOf(this.params), { sda: this.pin(sda), scl: this.pin(scl) });
  }

  modbus(serial: Params) {
    const uart_id = this.uart(serial);
    const flow_control_pin = this.pin(this.params.flow_control_pin as number | undefined);
    return this.assembly.share('modbus', `modbus_${uart_id}`, { uart_id, flow_control_pin });
  }

  uart(settings: Params) {
    const { tx_pin, rx_pin } = this.params as { tx_pin?: number; rx_pin?: number };
    const bus = `uart_${tx_pin ?? this.id()}_${rx_pin}`;
    this.claim('uart', bus, JSON.stringify({ stop_bits: 1, ...JSON.parse(JSON.stringify(settings)) }));
    return this.assembly.share('uart', bus, { tx_pin: this.pin(tx_pin), rx_pin: this.pin(rx_pin), ...settings });
  }

  /** Takes an RMT channel. Its memory is a fair share, as ESPHome's default would starve the next part. */
  rmtSymbols(): number | undefined {
    if (!this.chip.rmt) return undefined;
    this.claim('rmt channel', this.id());
    const users = this.assembly.parts.filter(({ type }) => RMT_USERS.includes(type)).length;
    return this.chip.rmt.symbols * Math.min(3, Math.max(1, Math.floor(this.chip.rmt.channels / users)));
  }

  pwmOutput(gpio: number | undefined, frequency: number, inverted = false): string {
    const output = {
      id: this.id('output'),
      pin: this.pin(gpio),
      frequency: `${frequency}Hz`,
      inverted: inverted || undefined,
    };
    if (isEsp8266(this.chip)) this.add('output', { platform: 'esp8266_pwm', ...output });
    else this.add('output', { platform: 'ledc', ...output, channel: this.pwmChannel(frequency) });
    return output.id;
  }

  pwmChannel(frequency: number): number {
    const channel = this.assembly.pwmChannel(frequency);
    this.claim('pwm channel', channel);
    return channel;
  }

  /** Names an entity. Its `keys` go into the YAML; without `at`, it cannot be reached. */
  entity(domain: string, key: string) {
    this.entityKind = domain;
    const path = `${domain}/${this.subsystem.name}${key && `_${key}`}`;
    const name = key ? `${nameOf(this.part)} ${key.replaceAll('_', ' ')}` : nameOf(this.part);
    const at = this.findEndpoints
      ? this.findEndpoints(domain, key)
      : { state: `${path}/state`, command: `${path}/command` };
    const topic = (endpoint?: string) => this.assembly.entityTopic(endpoint);
    return { at, keys: { id: this.id(key), name }, state_topic: topic(at?.state), command_topic: topic(at?.command) };
  }

  monitor(name: string, description: string, endpoint: string | undefined, reading: MonitorReading, every?: unknown) {
    if (endpoint === undefined) return;
    const intervalSeconds = secondsIn(every);
    const timing = intervalSeconds > 0 && { intervalSeconds };
    const { entityKind } = this;
    this.subsystem.monitors.push({
      name,
      description,
      endpoint,
      connectionType: 'mqtt',
      reading,
      entityKind,
      ...timing,
    });
  }

  /** Its readings so far, or the one named, come only after a warm-up and the next poll. */
  warmsUp(seconds: number, only?: string): void {
    for (const monitor of this.subsystem.monitors.filter(({ name }) => name === (only ?? name)))
      monitor.firstReportSeconds = seconds + (monitor.intervalSeconds ?? 0);
  }

  /** Its readings so far come only when something happens. */
  waitsForEvents(): void {
    for (const monitor of this.subsystem.monitors) monitor.waitsForEvent = true;
  }

  action(
    name: string,
    description: string,
    endpoint: string | undefined,
    { value, control, monitor }: { value: string | object; control: ActionControl; monitor?: string },
  ) {
    if (endpoint === undefined) return;
    const payload = { type: typeof value === 'string' ? ('str' as const) : ('json' as const), value };
    this.subsystem.actions.push({ name, description, endpoint, connectionType: 'mqtt', payload, control, monitor });
  }

  /** The keys of a numeric sensor, which reports at the part's update interval. */
  reading(key: string, description: string, reading: NumberReading) {
    const { at, keys, state_topic } = this.entity('sensor', key);
    this.monitor(key || 'value', description, at?.state, { kind: 'number', ...reading }, this.params.update_interval);
    return { ...keys, state_topic };
  }

  /** The keys of a binary sensor. */
  binary(key: string, description: string) {
    const { at, keys, state_topic } = this.entity('binary_sensor', key);
    this.monitor(key || 'state', description, at?.state, { kind: 'binary' });
    return { ...keys, state_topic };
  }

  button(key: string, description: string, actions: Params[]): void {
    const { at, keys, command_topic } = this.entity('button', key);
    this.action(key, description, at?.command, { value: 'PRESS', control: { kind: 'button' } });
    this.add('button', { platform: 'template', ...keys, command_topic, on_press: actions });
  }

  /** A number that is set over MQTT, for hardware with no entity of its own. `behaviour` says what setting it does. */
  slider(key: string, description: string, { initial, ...range }: Slider & { initial: number }, behaviour: Params) {
    const { at, keys, state_topic, command_topic } = this.entity('number', key);
    this.monitor(key, description, at?.state, { kind: 'number', unit: range.unit, decimals: 0 });
    const control = { kind: 'slider' as const, ...range };
    this.action(key, description, at?.command, { value: String(initial), control, monitor: key });
    this.add('number', {
      platform: 'template',
      ...keys,
      state_topic,
      command_topic,
      min_value: range.min,
      max_value: range.max,
      step: range.step,
      unit_of_measurement: range.unit,
      initial_value: initial,
      optimistic: true,
      ...behaviour,
    });
  }
}
