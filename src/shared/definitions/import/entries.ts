import { MAX_PARTS } from '../../entities/device-definition';
import { ownComponents } from '../catalogue';
import type { Chip } from '../chips';
import type { ImportField, ImportRule, OwnComponent } from '../component';
import { freeName, isFileSection, partName, type Params, type Part } from '../part';
import { isRecord, ownValue } from '../yaml/reading';
import { Tagged } from '../yaml/writing';
import { entriesIn, gpioIn, namingChip, valueAt, type Source } from './source';
import { esphomeFacts } from '../esphome/facts';
import { esphomePartOf, isPartSection } from './esphome-entries';

/** An entry of an imported file, as a part. */
export interface ImportedEntry {
  section: string;
  index: number;
  entry: Params;
  /** By which one of our own components stands for it. Without one it is a part of ESPHome's, with all its keys. */
  rule?: ImportRule;
  /** The part as the file has it. */
  part: Part;
  /** The parameters that can be changed, with their places. The rest are not in the entry, or not plain values. */
  fields?: Map<string, ImportField>;
}

// A rule with a condition is the more exact, so it goes first.
const rules = ownComponents
  .flatMap((component) => (component.imports ?? []).map((rule) => ({ component, rule })))
  .sort((a, b) => Number(!a.rule.when) - Number(!b.rule.when));

const cache = new WeakMap<Source, { chip: Chip; facts: unknown; entries: Map<string, ImportedEntry> }>();

/** By origin: those of our own components in the order of the file, then the others. */
export function importedEntries(source: Source, boardChip: Chip): Map<string, ImportedEntry> {
  const chip = namingChip(source, boardChip);
  const cached = cache.get(source);
  if (cached?.chip === chip && cached.facts === esphomeFacts()) return cached.entries;
  const entries = new Map<string, ImportedEntry>();
  const parts: Part[] = [];
  const others: Pick<ImportedEntry, 'section' | 'index' | 'entry'>[] = [];
  for (const [section, value] of Object.entries(source.config)) {
    if (!isPartSection(section) || !ownValue(source.file.root, section)) continue;
    for (const [index, entry] of entriesIn(value).entries()) {
      if (!isRecord(entry) || entry.id instanceof Tagged || parts.length === MAX_PARTS) continue;
      const match = rules.find(
        ({ rule }) => rule.section === section && rule.platform === entry.platform && (rule.when?.(entry) ?? true),
      );
      if (!match) others.push({ section, index, entry });
      if (!match) continue;
      const { type, single } = match.component;
      const { params, fields } = readParams(match.component, match.rule, entry, chip, source);
      const name = freeName(single ? type : (nameIn(entry) ?? type), type, parts);
      const part = {
        type,
        name,
        params: { ...busPins(match.component, entry, source, chip), ...params },
        origin: `${section}.${index}`,
      };
      parts.push(part);
      entries.set(part.origin, { section, index, entry, rule: match.rule, part, fields });
    }
  }
  for (const other of others.slice(0, MAX_PARTS - parts.length)) {
    const { section, index, entry } = other;
    if (
      entry.platform !== undefined &&
      (!/^\w{1,90}$/.test(String(entry.platform)) || isFileSection(String(entry.platform)))
    )
      continue;
    const part = esphomePartOf(section, entry, `${section}.${index}`, chip);
    part.name = freeName(nameIn(entry) ?? String(entry.platform ?? section).slice(0, 50), part.type, parts);
    parts.push(part);
    entries.set(part.origin!, { ...other, part });
  }
  cache.set(source, { chip, facts: esphomeFacts(), entries });
  return entries;
}

const nameIn = ({ name, id }: Params) =>
  [name, id].find((text): text is string => partName.safeParse(text).success && String(text).length < 50);

function readParams(component: OwnComponent, rule: ImportRule, entry: Params, chip: Chip, source: Source) {
  const params: Params = {};
  const fields = new Map<string, ImportField>();
  for (const [name, written] of Object.entries(rule.fields)) {
    const field = typeof written === 'string' ? { path: written } : written;
    const value = valueAt(entry, field.path);
    const isOpaque = (found: unknown) =>
      found instanceof Tagged || (typeof found === 'string' && /\$[{\w]/.test(found) && !source.literals.has(found));
    if (isOpaque(value) || isOpaque(entry[field.path.split('.')[0]!])) continue;
    if (value == null) {
      if (field.absent !== undefined) params[name] = field.absent;
    } else {
      const read = component.pins[name] ? gpioIn(value, chip) : (field.read?.(value) ?? value);
      const fitting = spellingsOf(read).find((spelling) => component.schema.shape[name].safeParse(spelling).success);
      if (fitting === undefined) continue;
      params[name] = fitting;
    }
    fields.set(name, field);
  }
  return { params, fields };
}

/** ESPHome is lenient about letter case, and about quotes around numbers and truth values. */
function spellingsOf(value: unknown): unknown[] {
  if (typeof value === 'number') return [value, String(value)];
  if (typeof value !== 'string') return [value];
  const truth = /^(true|false)$/i.test(value) ? [/^t/i.test(value)] : [];
  return [value, value.toUpperCase(), value.toLowerCase(), ...(value.trim() ? [Number(value)] : []), ...truth];
}

/** The entries that lie between a part and its bus, nearest first. */
const HUBS: Record<string, string[]> = { pca9685: ['pca9685'], modbus_load_cell: ['modbus_controller', 'modbus'] };

/** The pins of the bus that the entry is on. They are shared, so they are shown but not edited. */
function busPins(component: OwnComponent, entry: Params, { config }: Source, chip: Chip): Params {
  const pins = Object.entries(component.pins).filter(([, need]) => need.bus);
  const follow = (from: unknown, section: string) => {
    const id = valueAt(from, `${section}_id`);
    return entriesIn(config[section]).find((candidate) => id === undefined || valueAt(candidate, 'id') === id);
  };
  const bus = [...(HUBS[component.type] ?? []), component.pins.sda ? 'i2c' : 'uart'].reduce<unknown>(follow, entry);
  const found = pins.map(([name]) => [name, gpioIn(valueAt(bus, name), chip)] as const);
  return Object.fromEntries(
    found.filter(([name, gpio]) => gpio !== undefined && component.schema.shape[name].safeParse(gpio).success),
  );
}
