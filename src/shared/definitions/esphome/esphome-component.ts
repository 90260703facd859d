import { CHIP_FAMILIES, chips, type Chip } from '../chips';
import type { EsphomeComponent } from '../component';
import { I2C_PINS, uartPins, type PinNeed } from '../pin-need';
import type { Params, Part } from '../part';
import { expanderOf } from '../wires';
import { buildEntry } from './building';
import { busOf, serialField } from './buses';
import type { ComponentFacts } from './facts';
import { faultsIn, type Fault } from './faults';
import { groupOf, isMapping, isTagged, keyIn, settingsIn, type Field, type Path, type Setting } from './field';
import { categoryOf, descriptionOf, labelOf, labelOfPath } from './labels';
import { isAddition } from './usual-settings';

export const esphomeNameOf = (chip: Chip) => chip.variant ?? 'esp8266';

/** Pins that need more of the chip than their schema tells. */
const SPECIAL_PINS: Record<string, Partial<PinNeed>> = {
  'sensor.adc pin': { use: 'analog' },
  'output.ledc pin': { use: 'pwm' },
  'output.esp8266_pwm pin': { use: 'pwm' },
  'deep_sleep wakeup_pin': { use: 'wake' },
  'i2c sda': { ...I2C_PINS.sda, optional: false },
  'i2c scl': { ...I2C_PINS.scl, optional: false },
  'uart tx_pin': uartPins().tx_pin,
  'uart rx_pin': uartPins().rx_pin,
};

function pullIn(pin: unknown, field: Field): string {
  const mode = isMapping(pin) ? pin.mode : undefined;
  if (mode === undefined) return field.pullsUp ? 'up' : 'none';
  const words = isMapping(mode) ? Object.keys(mode).filter((key) => mode[key]) : [mode];
  return /pull(up|down)/i.exec(words.join())?.[1]?.toLowerCase() ?? 'none';
}

/** `dc_pin` is DC, as modules print it. */
const pinLabelOf = (path: Path) =>
  labelOfPath(path)
    .replace(/ pins?\b|^pin /gi, '')
    .toUpperCase();

function needOf({ type }: ComponentFacts, { field, path, value }: Setting): PinNeed {
  const isOfChip = field.internal ?? field.bare;
  const gpio = isMapping(value) ? value.number : value;
  return {
    label: pinLabelOf(path),
    use: field.use === 'input' && isOfChip ? 'interrupt' : field.use!,
    optional: !field.required && typeof path.at(-1) !== 'number',
    expandable: !isOfChip,
    only: field.gpios,
    fallback: typeof field.default === 'number' ? field.default : undefined,
    mayShare: isMapping(value) && value.allow_other_uses === true,
    isOpaque:
      isTagged(gpio) ||
      (typeof gpio === 'string' && !/^(GPIO)?\d+$/i.test(gpio)) ||
      (isMapping(value) && gpio !== undefined && !expanderOf(value) && Object.values(value).some(isTagged)),
    pull: () => pullIn(value, field),
    ...SPECIAL_PINS[`${type} ${path.join('.')}`],
  };
}

const described = new WeakMap<ComponentFacts, Pick<EsphomeComponent, 'label' | 'category' | 'description' | 'chips'>>();

function describe(facts: ComponentFacts) {
  const known = described.get(facts);
  if (known) return known;
  const words = {
    label: labelOf(facts),
    category: categoryOf(facts),
    description: descriptionOf(facts, busOf(groupOf(facts.field, facts.starter))?.bus.label),
    chips: facts.chips && CHIP_FAMILIES.filter((family) => facts.chips!.includes(esphomeNameOf(chips[family]))),
  };
  described.set(facts, words);
  return words;
}

const withKey = (field: Field, key: Field): Field =>
  field.variants
    ? { ...field, variants: field.variants.map((each) => withKey(each, key)) }
    : { ...field, keys: [key, ...field.keys!] };

/** Its pins and bus depend on its settings, so each part has a component of its own. */
export function esphomeComponent(facts: ComponentFacts, { type, params, origin }: Part): EsphomeComponent {
  const group = groupOf(facts.field, params);
  const found = busOf(group);
  const busPins = found?.bus.pins(facts) ?? {};
  // A part of an imported file is on the file's bus, as is one that names its own.
  const isWired =
    found && !origin && params[found.key] === undefined && !Object.keys(busPins).some((pin) => keyIn(group, pin));
  const settings = settingsIn(facts.field, params);
  const ownPins = settings.filter(({ field }) => field.kind === 'pin');
  const component: EsphomeComponent = {
    ...describe(facts),
    type,
    single: !facts.many,
    // Ours give the device its network and its sign-in.
    needs: type === 'esphome.mqtt' || type === 'esphome.wifi' ? [facts.type] : undefined,
    esphome: facts,
    bus: isWired ? found : undefined,
    field: isWired && found.bus.isSerial ? withKey(facts.field, serialField(facts)) : facts.field,
    found: settings,
    pins: {
      ...(isWired && busPins),
      ...Object.fromEntries(ownPins.map((pin) => [pin.path.join('.'), needOf(facts, pin)])),
    },
    build: (part) => buildEntry(part, component),
  };
  return component;
}

export const pathOfPin = (param: string): Path =>
  param.split('.').map((step) => (/^\d+$/.test(step) ? Number(step) : step));

/** A part's parameters but for the pins of its bus, which are no keys of ESPHome's. */
export function withoutBusPins({ bus, esphome }: EsphomeComponent, params: Params): Params {
  const lines = bus?.bus.pins(esphome) ?? {};
  return Object.fromEntries(Object.entries(params).filter(([key]) => !(key in lines)));
}

/** What is wrong with a part's settings, or still missing from them. */
export const settingFaults = (component: EsphomeComponent, params: Params): Fault[] =>
  faultsIn(component.field, withoutBusPins(component, params)).filter(
    ({ isMissing, path }) => !isMissing || !(isAddition(component.esphome.type) || path.join() === component.bus?.key),
  );
