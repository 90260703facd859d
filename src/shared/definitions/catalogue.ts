import type { Chip } from './chips';
import type { Component, OwnComponent } from './component';
import { adc } from './components/adc';
import { bh1750 } from './components/bh1750';
import { blePlantSensor } from './components/ble-plant-sensor';
import { deepSleep } from './components/deep-sleep';
import { dfplayer } from './components/dfplayer';
import { dht } from './components/dht';
import { gpioBinarySensor } from './components/gpio-binary-sensor';
import { hm3301 } from './components/hm3301';
import { hx711 } from './components/hx711';
import { irClimate } from './components/ir-climate';
import { keepAlive } from './components/keep-alive';
import { ledc } from './components/ledc';
import { mhz19 } from './components/mhz19';
import { modbusLoadCell } from './components/modbus-load-cell';
import { mpr121 } from './components/mpr121';
import { mpu6050 } from './components/mpu6050';
import { mqtt } from './components/mqtt';
import { neopixel } from './components/neopixel';
import { nfc } from './components/nfc';
import { pca9685 } from './components/pca9685';
import { pir } from './components/pir';
import { pulseCounter } from './components/pulse-counter';
import { relay } from './components/relay';
import { sen0377 } from './components/sen0377';
import { sen55 } from './components/sen55';
import { servo } from './components/servo';
import { ultrasonic } from './components/ultrasonic';
import { wifi } from './components/wifi';
import { esphomeComponent, pathOfPin } from './esphome/esphome-component';
import { esphomeFacts, type ComponentFacts } from './esphome/facts';
import { valueIn } from './esphome/field';
import type { Params, Part } from './part';
import { wireIn } from './wires';

/** Those that are written by hand. ESPHome's own follow from its schemas: see `esphome/`. */
export const ownComponents: OwnComponent[] = [
  wifi,
  mqtt,
  keepAlive,
  deepSleep,
  gpioBinarySensor,
  pir,
  pulseCounter,
  mpr121,
  nfc,
  relay,
  neopixel,
  ledc,
  servo,
  pca9685,
  dfplayer,
  irClimate,
  adc,
  dht,
  bh1750,
  hm3301,
  sen0377,
  mpu6050,
  sen55,
  mhz19,
  ultrasonic,
  hx711,
  modbusLoadCell,
  blePlantSensor,
];

const own = new Map(ownComponents.map((component) => [component.type, component]));

export const findOwnComponent = (type: string) => own.get(type);

/** Where one of ours has the name of one of ESPHome's, theirs is `esphome.wifi`. */
export const typeFor = ({ type }: Pick<ComponentFacts, 'type'>) => (own.has(type) ? `esphome.${type}` : type);

const esphomeTypeOf = (type: string) => type.replace(/^esphome\./, '');

export const isKnownType = (type: string) =>
  own.has(type) ||
  (typeFor({ type: esphomeTypeOf(type) }) === type && esphomeFacts().components.has(esphomeTypeOf(type)));

/** For one that another version of ESPHome has, or that an imported file brings itself: its keys are passed on as they are. */
const unknownFacts = (type: string): ComponentFacts => ({
  type,
  many: type.includes('.') || undefined,
  field: { kind: 'group', key: '', loose: true, keys: [] },
  starter: {},
});

const derived = new WeakMap<Params, { part: Part; facts: unknown; component: Component }>();

export function componentOf(part: Part): Component {
  const { type, params, origin } = part;
  if (own.has(type)) return own.get(type)!;
  const facts = esphomeFacts().components.get(esphomeTypeOf(type));
  // Dragging a part makes a new one with the same parameters.
  const known = derived.get(params);
  if (known && known.facts === facts && known.part.type === type && known.part.origin === origin)
    return known.component;
  const component = esphomeComponent(facts ?? unknownFacts(esphomeTypeOf(type)), part);
  derived.set(params, { part, facts, component });
  return component;
}

/** As a new part of the type would have it. */
export function findComponent(type: string): Component | undefined {
  if (!isKnownType(type)) return undefined;
  return own.get(type) ?? componentOf({ type, params: esphomeFacts().components.get(esphomeTypeOf(type))!.starter });
}

/** Ours, then all of ESPHome's. */
export const allComponents = (): Component[] => [
  ...ownComponents,
  ...Array.from(esphomeFacts().components.values(), (facts) => findComponent(typeFor(facts))!),
];

export const runsOn = (component: Component, chip: Chip) => component.chips?.includes(chip.family) ?? true;

const parsed = new WeakMap<Part, { chip: Chip; params: Params }>();

function read(part: Part, chip: Chip): Params {
  const component = componentOf(part);
  const wires = () =>
    Object.entries(component.pins).map(([pin, { fallback }]) => [
      pin,
      wireIn(valueIn(part.params, pathOfPin(pin)) ?? fallback, chip),
    ]);
  const params: Params = component.esphome
    ? { ...part.params, ...Object.fromEntries(wires()) }
    : component.schema.parse(part.params);
  if (component.pins.sda?.bus !== 'i2c' || part.origin) return params;
  return { ...params, sda: params.sda ?? chip.i2c.sda, scl: params.scl ?? chip.i2c.scl };
}

/** The part's parameters with their defaults, and each pin as a wire. An I2C part that names no pins is on the chip's usual ones. */
export function paramsOf(part: Part, chip: Chip): Params {
  if (parsed.get(part)?.chip !== chip) parsed.set(part, { chip, params: read(part, chip) });
  return parsed.get(part)!.params;
}
