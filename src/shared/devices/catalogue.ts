import type { Chip } from './chips';
import type { Component } from './component';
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
import type { Params, Part } from './part';

export const catalogue: Component[] = [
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

const byType = new Map(catalogue.map((component) => [component.type, component]));

export const findComponent = (type: string) => byType.get(type);

/** For parts that were validated on their way in. */
export function componentOf(part: Part): Component {
  const component = byType.get(part.type);
  if (!component) throw new Error(`There is no component "${part.type}"`);
  return component;
}

export const runsOn = (component: Component, chip: Chip) => component.chips?.includes(chip.family) ?? true;

const parsed = new WeakMap<Part, Params>();

/** The part's parameters with their defaults. An I2C part that names no pins is on the chip's usual ones. */
export function paramsOf(part: Part, chip: Chip): Params {
  const component = componentOf(part);
  let params = parsed.get(part);
  if (!params) parsed.set(part, (params = component.schema.parse(part.params)));
  if (!component.pins.sda || part.origin) return params;
  return { ...params, sda: params.sda ?? chip.i2c.sda, scl: params.scl ?? chip.i2c.scl };
}
