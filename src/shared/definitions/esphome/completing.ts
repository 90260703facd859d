import { componentOf, paramsOf, typeFor } from '../catalogue';
import type { EsphomeComponent } from '../component';
import { gpioOf, type Design } from '../design';
import { freeName, type Params, type Part } from '../part';
import { wired, withParams } from '../wiring';
import { idsOfClass } from './declared-ids';
import { isA, type ComponentFacts } from './facts';
import { valueIn, withValueAt, type Field, type Setting } from './field';
import { filled, isOpen, OPEN } from './filling';
import { pathOfPin, withoutBusPins } from './esphome-component';
import { providerOfClass, providerOfType, starterOf } from './providers';
import { surroundingsOf } from './surroundings';
import { ALSO_NEEDS } from './usual-settings';
import { badRequest } from '../../api/errors';
import { MAX_PARTS } from '../../entities/device-definition';

/** A hub may need a hub, but not without end. */
const DEEPEST = 5;
/** Two parts must not drive the same one of these. */
const EXCLUSIVE = ['output::BinaryOutput', 'switch_::Switch'];

export const isExclusive = (reference: Field) =>
  !reference.generated && EXCLUSIVE.some((each) => isA(reference.class, each));

export function defaultNameOf(type: string): string {
  const [section = '', name = section] = type.replace(/^esphome\./, '').split('.');
  const isGeneric = /^(gpio|template|binary|copy|output|switch|speed|status|custom)$/.test(name);
  return (isGeneric && name !== section ? `${name} ${section}` : name).replaceAll('_', ' ');
}

/** The references that a part cannot do without, and has yet to be given. */
export function openReferences({ found, bus }: EsphomeComponent): Setting[] {
  return found.filter(({ field, value, path }) => {
    if (field.kind !== 'ref' || (bus && path.join() === bus.key)) return false;
    return (
      value === OPEN.ref || (value == null && (field.required || field.generated || typeof path.at(-1) === 'number'))
    );
  });
}

const needsOf = ({ type, needs = [] }: ComponentFacts) => [...needs, ...(ALSO_NEEDS[type] ?? [])];

/** The sections that it depends on and the design lacks. */
export const unmetNeeds = (design: Design, { esphome, bus }: EsphomeComponent): string[] =>
  needsOf(esphome).filter((type) => {
    if (type === bus?.bus.section) return false;
    const { types, isPartlyUnseen } = surroundingsOf(design);
    return !isPartlyUnseen && !types.has(type);
  });

/** A bus that was added as a part is named. I2C needs no name: parts on its pins are on it. */
function busToName(design: Design, { bus }: EsphomeComponent, part: Part): Params {
  if (
    !bus ||
    bus.bus.section === 'i2c' ||
    Object.keys(bus.bus.pins((componentOf(part) as EsphomeComponent).esphome)).some((pin) => pin in part.params)
  )
    return {};
  if (!design.parts.some(({ type }) => type.split('.')[0] === bus.bus.section)) return {};
  const isFree = (id: string) =>
    bus.bus.section !== 'uart' || !design.parts.some(({ params }) => Object.values(params).includes(id));
  const own = surroundingsOf(design).ids.find(
    (id) =>
      id.type.split('.')[0] === bus.bus.section &&
      id.part &&
      componentOf(id.part).esphome &&
      isFree(id.id) &&
      !(id.part.origin && bus.bus.section === 'uart'),
  );
  return own ? { [bus.key]: own.id } : {};
}

class Completion {
  /** What a look at the whole design has found, so that hundreds of parts need not each take one. */
  private readonly hubs = new Map<string | undefined, string | undefined>();
  private readonly met = new Set<string>();

  constructor(private design: Design) {}

  get parts(): Part[] {
    return this.design.parts;
  }

  /** What it needs goes at the end of the parts. */
  complete(index: number, depth = 0): void {
    const given = this.parts[index]!;
    const first = componentOf(given);
    if (!first.esphome) return;
    const facts = first.esphome;
    const put = (part: Part) => (this.design = { ...this.design, parts: this.parts.with(index, part) });
    const now = () => [this.parts[index]!, componentOf(this.parts[index]!) as EsphomeComponent] as const;

    const isNew = Object.keys(withoutBusPins(first, given.params)).every((key) => key === facts.field.by);
    const params = {
      ...filled(facts.field, given.params, starterOf(facts, this.design.chip), isNew),
      ...busToName(this.design, first, given),
    };
    const open = (componentOf({ ...given, params }) as EsphomeComponent).found;
    const cleared = open
      .filter(({ value }) => isOpen(value))
      .reduce((rest, { path }) => withValueAt(rest, path, undefined), params);
    put({ ...given, params: cleared });

    const openPins = open.filter(({ value }) => value === OPEN.pin).map(({ path }) => path.join('.'));
    put(this.wired(index, openPins, isNew));
    for (const { path, field } of openReferences({ ...now()[1], found: open })) {
      const isKnown = field.generated && this.hubs.has(field.class);
      const id = isKnown ? this.hubs.get(field.class) : this.referenceFor(now()[0], facts, field, depth);
      if (field.generated) this.hubs.set(field.class, id);
      if (id) put({ ...now()[0], params: withValueAt(now()[0].params, path, id) });
    }
    for (const type of needsOf(facts)) {
      if (this.met.has(type) || type === now()[1].bus?.bus.section) continue;
      this.met.add(type);
      if (!unmetNeeds(this.design, now()[1]).includes(type)) continue;
      const own = { network: 'wifi', wifi: 'wifi', mqtt: 'mqtt' }[type];
      const provider = own ? undefined : providerOfType(facts, type, this.design.chip);
      if (own) this.add(own, {}, depth);
      else if (provider) this.add(typeFor(provider.facts), {}, depth);
    }
  }

  private add(type: string, params: Params, depth: number): Part | undefined {
    const part = { type, name: freeName(defaultNameOf(type), type, this.parts), params };
    if (depth >= DEEPEST || (componentOf(part).single && this.parts.some((other) => other.type === type)))
      return undefined;
    const at = this.parts.length;
    if (at >= MAX_PARTS)
      throw badRequest(`With the parts that its parts need, a definition has more than the limit of ${MAX_PARTS}.`);
    this.design = { ...this.design, parts: [...this.parts, part] };
    this.complete(at, depth + 1);
    return this.parts[at];
  }

  private wired(index: number, openPins: string[], isNew: boolean): Part {
    let part = this.parts[index]!;
    const { board, chip } = this.design;
    for (const param of Object.keys(componentOf(part).pins)) {
      // A pin that is given by its name, such as D1, is stored as its GPIO.
      const name = valueIn(part.params, pathOfPin(param));
      const port =
        typeof name === 'string'
          ? board.ports.find((each) => each.name.toLowerCase() === name.toLowerCase())
          : undefined;
      const gpio = typeof name === 'string' ? (paramsOf(part, chip)[param] ?? (port && gpioOf(port))) : undefined;
      if (gpio !== undefined) part = withParams(part, { [param]: gpio });
    }
    const { pins } = componentOf(part);
    const wanted = Object.entries(pins).flatMap(([param, { optional, isOpaque, bus }]) => {
      const isWanted = !optional || openPins.includes(param) || (isNew && bus === 'uart');
      const isGiven = isOpaque || (bus === 'i2c' ? part.params[param] : paramsOf(part, chip)[param]) !== undefined;
      return isWanted && !isGiven ? param : [];
    });
    if (wanted.length === 0) return part;
    // Those that have yet to be wired would seem to be on the usual I2C pins.
    const others = this.parts.filter(
      (other, at) =>
        at !== index && !(componentOf(other).esphome && componentOf(other).pins.sda && other.params.sda === undefined),
    );
    return wired({ ...this.design, parts: others }, part, wanted, {
      ownBus: part.type === 'i2c' && others.some(({ type }) => type === 'i2c'),
    });
  }

  private referenceFor(part: Part, facts: ComponentFacts, field: Field, depth: number) {
    const { class: wanted, generated: isGenerated } = field;
    const named = JSON.stringify((isExclusive(field) ? this.parts : [part]).map(({ params }) => params));
    const { ids, hasClass, isPartlyUnseen } = surroundingsOf(this.design);
    const isFree = ({ id, part: owner }: (typeof ids)[number]) =>
      owner !== part &&
      !named.includes(`"${id}"`) &&
      (!isExclusive(field) || (owner && componentOf(owner).esphome && !owner.origin));
    const existing = idsOfClass(ids, wanted).findLast(isFree);
    if (existing || (isGenerated && (hasClass(wanted) || isPartlyUnseen))) return existing?.id;
    const provider = providerOfClass(facts, wanted, this.design.chip);
    const added = provider && this.add(typeFor(provider.facts), provider.params, depth);
    return added && idsOfClass(surroundingsOf(this.design).ids, wanted).find((id) => id.part === added)?.id;
  }
}

/** The parts once one of ESPHome's has all that it lacks: defaults, usual readings, free pins, a bus, and its hubs. */
export function withPartCompleted(design: Design, ...indexes: number[]): Part[] {
  const completion = new Completion(design);
  for (const index of indexes) completion.complete(index);
  return completion.parts;
}
