import { isSecretKey } from '../../secrets/secret-names';
import { pinName, type Chip } from '../chips';
import type { EsphomeComponent } from '../component';
import { hexAddress } from '../param-kinds';
import { nameOf, type Params, type Part } from '../part';
import { i2cKeyOf, idOf, RMT_USERS, type PartBuilder } from '../part-builder';
import { expanderOf } from '../wires';
import { literal } from '../yaml/writing';
import { busOf, COMMON_BAUD_RATE, serialDefaults } from './buses';
import { isEntity, registryEntry } from './facts';
import { amountIn } from './faults';
import { ANY, groupOf, isMapping, isTagged, keyIn, type Field, type Path } from './field';
import { asYaml } from './json-values';
import { placeOf } from './labels';

/** May put something else in place of a value, once what is inside it has been written. */
export type Finish = (value: unknown, field: Field, path: Path) => unknown;

function pinAsYaml(pin: unknown, chip: Chip): unknown {
  if (typeof pin === 'number') return pinName(chip, pin);
  if (!isMapping(pin) || expanderOf(pin)) return asYaml(pin);
  return pin.number === undefined ? undefined : { ...(asYaml(pin) as Params), number: pinAsYaml(pin.number, chip) };
}

/** A setting as it goes into YAML. Text stays text: only where no text is meant can `$` start a substitution. */
export function written(
  field: Field,
  value: unknown,
  chip: Chip,
  finish: Finish = (done) => done,
  path: Path = [],
): unknown {
  const inside = (inner: Field, item: unknown, key: string | number) =>
    written(inner, item, chip, finish, [...path, key]);
  const done = (result: unknown) => finish(result, field, path);
  if (value == null || isTagged(value)) return asYaml(value);
  if (field.kind === 'pin') return done(pinAsYaml(value, chip));
  if (field.kind === 'list')
    return Array.isArray(value)
      ? value.map((item, at) => inside(field.item!, item, at) ?? null)
      : written(field.item!, value, chip, finish, path);
  if (isMapping(value) && ['group', 'variants', 'entry', 'any'].includes(field.kind)) {
    const fieldOf = (key: string) =>
      field.registry ? registryEntry(field.registry, key) : (keyIn(groupOf(field, value), key) ?? ANY);
    return done(
      Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, inside(fieldOf(key), inner, key)])),
    );
  }
  if (typeof value === 'number' && field.hex && value >= 0) return hexAddress(value);
  return done(typeof value === 'string' && field.kind === 'text' ? literal(value) : asYaml(value));
}

export const entityNameAt = (part: Part, path: Path) =>
  [nameOf(part), ...path.map((step) => (typeof step === 'number' ? step + 1 : step.replaceAll('_', ' ')))].join(' ');

/** What the entry takes of its bus, its hub and the chip, and the keys that follow from it. */
function claims(part: PartBuilder, { esphome, bus }: EsphomeComponent, group: Field): Params {
  const { params, assembly } = part;
  const valueOf = (key: string) => params[key] ?? keyIn(group, key)?.default;
  const onBus = busOf(group);
  if (onBus?.bus.section === 'i2c' && !Number.isNaN(Number(valueOf('address')))) {
    const named = assembly.parts.find(
      (other) =>
        other.type === 'i2c' && [undefined, other.params.id ?? idOf(other)].includes(params[onBus.key] as string),
    );
    const lines = bus ? params : named?.params;
    const key = lines ? i2cKeyOf(lines) : String(params[onBus.key]);
    part.claim('i2c address', `${key} ${hexAddress(Number(valueOf('address')))}`);
  }
  if (bus?.bus.section === 'modbus')
    part.claim('modbus address', `${String(params.tx_pin)} ${Number(valueOf('address'))}`);
  const hub = group.keys!.find(({ kind, generated }) => kind === 'ref' && generated);
  if (hub && esphome.type.startsWith('output.') && params.channel !== undefined)
    part.claim('channel', `${String(params[hub.key] ?? hub.key)} ${String(params.channel)}`);
  if (esphome.type === 'uart') part.claim('uart', part.id());
  if (esphome.type === 'i2c') part.claim('i2c bus', i2cKeyOf(params));
  if (RMT_USERS.includes(esphome.type)) return { rmt_symbols: params.rmt_symbols ?? part.rmtSymbols() };
  // Our own parts name their channels, which ESPHome would then give out a second time.
  if (esphome.type === 'output.ledc' && params.channel === undefined)
    return { channel: part.pwmChannel(amountIn(valueOf('frequency'), 'Hz')) };
  return {};
}

function isSecret({ kind, secret }: Field, value: unknown, path: Path): boolean {
  const [key, parent] = [String(path.at(-1)), path.at(-2)];
  const isText =
    kind === 'text' ? !isMapping(value) : kind === 'any' && typeof value === 'string' && !value.startsWith('$');
  // A bare `key` is as often that of a keypad.
  return isText && key !== 'ssid' && (!!secret || (key === 'key' ? parent === 'encryption' : isSecretKey(key)));
}

/** Adds a part's entry, in which each entity has a name and an id, and each secret is in secrets.yaml. */
export function buildEntry(builder: PartBuilder, component: EsphomeComponent): void {
  const { part, assembly, chip } = builder;
  const { esphome, bus } = component;
  const group = groupOf(esphome.field, part.params);
  const isEsphomes = ([key]: [string, unknown]) =>
    !bus || keyIn(group, key) || !(key in component.pins || key === 'uart');
  const params = Object.fromEntries(Object.entries(part.params).filter(isEsphomes));

  const finish: Finish = (value, field, path) => {
    const key = path.join('_');
    if (field.kind === 'pin') return builder.accepted(value);
    if (isSecret(field, value, path))
      return assembly.secret(`device_${builder.id(key)}`, isTagged(value) ? value.text : String(value));
    if (!isMapping(value)) return value;
    const id = keyIn(groupOf(field, value), 'id');
    const isNamed = isEntity(field, value);
    if (id?.kind !== 'id' || !(isNamed || id.required || path.length === 0)) return value;
    if (typeof value.id === 'string') builder.claim('entity', value.id);
    return { id: value.id ?? builder.id(key), name: isNamed ? entityNameAt(part, path) : undefined, ...value };
  };

  const { section, platform } = placeOf(esphome);
  const serial = { ...serialDefaults(esphome), ...(part.params.uart as Params | undefined) };
  serial.baud_rate ??= COMMON_BAUD_RATE;
  const entry = {
    platform,
    ...(written(esphome.field, params, chip, finish) as Params),
    ...(bus && { [bus.key]: bus.bus.attach(builder, serial) }),
    ...claims(builder, component, group),
  };
  if (esphome.many) assembly.add(section, entry);
  else assembly.set(section, entry);
}
