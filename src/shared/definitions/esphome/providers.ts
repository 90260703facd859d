import type { Chip } from '../chips';
import type { Params } from '../part';
import { esphomeNameOf } from './esphome-component';
import { classOf, esphomeFacts, isA, type ComponentFacts } from './facts';
import { settingsIn, withValueAt } from './field';
import { placeOf } from './labels';
import { USUAL_SETTINGS } from './usual-settings';

const fitsChip = ({ chips }: ComponentFacts, chip: Chip) => chips?.includes(esphomeNameOf(chip)) ?? true;

/** What a new part starts with. */
export function starterOf({ type, starter, starters }: ComponentFacts, chip: Chip): Params {
  const least = starters?.[esphomeNameOf(chip)] ?? starter;
  return Object.entries(USUAL_SETTINGS[type] ?? {}).reduce(
    (all, [key, value]) => withValueAt(all, [key], value),
    least,
  );
}

/** Where many would do, the plainest, in the order in which they are tried. */
const PLAINEST = [
  'output.gpio',
  'output.ledc',
  'output.esp8266_pwm',
  'sensor.template',
  'binary_sensor.template',
  'text_sensor.template',
  'switch.gpio',
  'number.template',
  'select.template',
  'text.template',
  'button.template',
  'cover.template',
  'lock.template',
  'fan.template',
  'valve.template',
  'alarm_control_panel.template',
  'light.binary',
  'light.esp32_rmt_led_strip',
  'light.neopixelbus',
  'time.sntp',
  'display.ssd1306_i2c',
  'touchscreen.gt911',
  'speaker.i2s_audio',
  'microphone.i2s_audio',
  'sensor.adc',
  'one_wire.gpio',
  'canbus.esp32_can',
  'canbus.mcp2515',
  'ota.esphome',
  'packet_transport.udp',
  'i2c',
  'uart',
];

interface Provider {
  facts: ComponentFacts;
  /** Chooses the variant that is of the class. */
  params: Params;
}

function best(asker: ComponentFacts, candidates: Provider[]): Provider | undefined {
  const { name } = placeOf(asker);
  const cost = ({ facts }: Provider) => {
    const plain = PLAINEST.indexOf(facts.type);
    if (facts.type === name || asker.needs?.includes(facts.type)) return 0;
    if (plain >= 0) return 1 + plain;
    const wants = settingsIn(facts.field, facts.starter).filter(({ value }) => value !== undefined).length;
    return 100 + wants + (facts.type.includes(name) ? 0 : 100) + (facts.type.includes('i2c') ? 0 : 1);
  };
  return candidates.filter(({ facts }) => facts !== asker).sort((a, b) => cost(a) - cost(b))[0];
}

const fitting = (chip: Chip) => [...esphomeFacts().components.values()].filter((facts) => fitsChip(facts, chip));

/** The component to add when one needs something of a class that the design lacks. */
export function providerOfClass(asker: ComponentFacts, wanted: string | undefined, chip: Chip): Provider | undefined {
  const candidates = fitting(chip).flatMap((facts) => {
    if (isA(classOf(facts.field, starterOf(facts, chip)), wanted)) return { facts, params: {} };
    const variant = facts.field.variants?.find((each) => isA(classOf(each), wanted));
    return variant ? { facts, params: { [facts.field.by!]: variant.key } } : [];
  });
  return best(asker, candidates);
}

/** The same for a section, such as `api` or `time`, or for a platform. */
export function providerOfType(asker: ComponentFacts, wanted: string, chip: Chip): Provider | undefined {
  const candidates = fitting(chip).filter(({ type }) => type === wanted || type.startsWith(`${wanted}.`));
  return best(
    asker,
    candidates.map((facts) => ({ facts, params: {} })),
  );
}
