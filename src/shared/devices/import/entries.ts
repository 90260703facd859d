import { MAX_PARTS } from '../../entities/device-definition';
import { catalogue } from '../catalogue';
import type { Chip } from '../chips';
import type { Component, ImportField, ImportRule } from '../component';
import { freeName, partName, type Params, type Part } from '../part';
import { isRecord, ownValue } from '../yaml/reading';
import { Tagged } from '../yaml/writing';
import { entriesIn, gpioIn, namingChip, valueAt, type Source } from './source';

/** An entry of an imported file that the catalogue knows. */
export interface ImportedEntry {
  section: string;
  index: number;
  entry: Params;
  rule: ImportRule;
  /** The part as the file has it. */
  part: Part;
  /** The parameters that can be changed, with their places. The rest are not in the entry, or not plain values. */
  fields: Map<string, ImportField>;
}

// A rule with a condition is the more exact, so it goes first.
const rules = catalogue
  .flatMap((component) => (component.imports ?? []).map((rule) => ({ component, rule })))
  .sort((a, b) => Number(!a.rule.when) - Number(!b.rule.when));
const sections = new Set(rules.map(({ rule }) => rule.section));

const cache = new WeakMap<Source, { chip: Chip; entries: Map<string, ImportedEntry> }>();

/** By origin, in the order of the file. */
export function importedEntries(source: Source, boardChip: Chip): Map<string, ImportedEntry> {
  const chip = namingChip(source, boardChip);
  const cached = cache.get(source);
  if (cached?.chip === chip) return cached.entries;
  const entries = new Map<string, ImportedEntry>();
  const parts: Part[] = [];
  for (const [section, value] of Object.entries(source.config)) {
    if (!sections.has(section) || !ownValue(source.file.root, section)) continue;
    for (const [index, entry] of entriesIn(value).entries()) {
      if (!isRecord(entry) || entry.id instanceof Tagged || parts.length === MAX_PARTS) continue;
      const match = rules.find(
        ({ rule }) => rule.section === section && rule.platform === entry.platform && (rule.when?.(entry) ?? true),
      );
      if (!match) continue;
      const { type, single } = match.component;
      const { params, fields } = readParams(match.component, match.rule, entry, chip, source);
      const wanted = [entry.name, entry.id].find(
        (name) => partName.safeParse(name).success && String(name).length < 50,
      );
      const name = freeName(single ? type : String(wanted ?? type), type, parts);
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
  cache.set(source, { chip, entries });
  return entries;
}

function readParams(component: Component, rule: ImportRule, entry: Params, chip: Chip, source: Source) {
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
function busPins(component: Component, entry: Params, { config }: Source, chip: Chip): Params {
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
