import { componentOf, paramsOf } from '../catalogue';
import { pinName, type Chip } from '../chips';
import type { Design } from '../design';
import { nameOf, type Params, type Part } from '../part';
import { ListPatch, REMOVE, Replace } from '../yaml/patching';
import { isRecord } from '../yaml/reading';
import { literal } from '../yaml/writing';
import { importedEntries, type ImportedEntry } from './entries';
import { entriesIn, readSource, valueAt } from './source';
import { isExpanderPin, withWire } from '../wires';
import { asJson } from '../esphome/json-values';
import { keyOfReading, READING, readingSettingsOf, writtenReading } from '../readings/own-readings';
import { difference } from '../yaml/difference';
import { esphomePatch } from './esphome-entries';

/** The entity's new name, if its part was renamed. An entry without a name must not gain one: that would publish it. */
export const newNameOf = (part: Part, imported: ImportedEntry) =>
  imported.rule && typeof imported.entry.name === 'string' && nameOf(part) !== nameOf(imported.part)
    ? nameOf(part)
    : undefined;

/** What the entry sets for one reading of one of our own sensors. Nothing if it lacks that reading. */
export function readingInFile({ entry }: ImportedEntry, name: string): Params | undefined {
  const entity = keyOfReading(name) ? entry[name] : entry;
  if (!isRecord(entity)) return undefined;
  return Object.fromEntries(READING.keys!.flatMap(({ key }) => (key in entity ? [[key, asJson(entity[key])]] : [])));
}

/** A part holds only the readings that were edited, until the file is read again. */
function readingsPatch(part: Part, imported: ImportedEntry, chip: Chip): Params {
  const patch: Params = {};
  for (const [name, settings = {}] of Object.entries(readingSettingsOf(part.params))) {
    const inFile = readingInFile(imported, name);
    // With a key that stays, the reading never looks empty, and so is not replaced with its other keys.
    const kept = (reading: Params) => ({ ...(writtenReading(reading, chip) as Params), '': 0 });
    const changes = inFile && difference(kept(inFile), kept(settings));
    if (changes) Object.assign(patch, keyOfReading(name) ? { [name]: changes } : changes);
  }
  return patch;
}

function entryPatch(part: Part, imported: ImportedEntry, rawEntry: unknown, chip: Chip): Params | undefined {
  const [before, after] = [paramsOf(imported.part, chip), paramsOf(part, chip)];
  const patch = readingsPatch(part, imported, chip);
  const newName = newNameOf(part, imported);
  if (newName) patch.name = newName;
  for (const [name, { path, write }] of imported.fields!) {
    if (before[name] === after[name]) continue;
    const isPin = name in componentOf(part).pins;
    if (isExpanderPin(after[name])) {
      patch[path] = new Replace(withWire(valueAt(rawEntry, path), after[name]));
      continue;
    }
    const value =
      isPin && after[name] !== undefined
        ? pinValue(after[name] as number, imported, chip)
        : write
          ? write(after[name])
          : after[name];
    const written = value === undefined || value === '' ? REMOVE : typeof value === 'string' ? literal(value) : value;
    const [key = '', inner = isPin && written !== REMOVE ? 'number' : undefined] = path.split('.');
    const rawPin = valueAt(rawEntry, key);
    if (inner === undefined || (isPin && !isRecord(rawPin))) patch[key] = written;
    else if (patch[key] !== REMOVE && (rawPin != null || key in patch)) {
      // A pin written as a bare number becomes a mapping once it has an option.
      const earlier = patch[key] ?? (isRecord(rawPin) ? {} : rawPin);
      patch[key] = { ...(isRecord(earlier) ? earlier : { number: earlier }), [inner]: written };
    }
  }
  return Object.keys(patch).length > 0 ? patch : undefined;
}

const pinValue = (gpio: number, { entry }: ImportedEntry, chip: Chip) =>
  typeof entry.pin === 'number' ? gpio : pinName(chip, gpio);

/** What must change in an imported file for its entries to match the design's parts. */
export function partEdits({ yaml, parts, chip }: Design): Params {
  const source = readSource(yaml);
  const byOrigin = new Map(parts.map((part) => [part.origin, part]));
  const edits = new Map<string, Map<number, unknown>>();
  for (const [origin, imported] of importedEntries(source, chip)) {
    const part = byOrigin.get(origin);
    const rawEntry = entriesIn(source.raw[imported.section])[imported.index];
    const patchOf = (kept: Part) =>
      imported.rule
        ? entryPatch(kept, imported, rawEntry, chip)
        : esphomePatch(kept, imported.part, rawEntry, chip, source.literals);
    const edit = part?.type === imported.part.type ? patchOf(part) : REMOVE;
    if (edit) edits.set(imported.section, (edits.get(imported.section) ?? new Map()).set(imported.index, edit));
  }
  const sectionPatch = (written: unknown, changes: Map<number, unknown>) => {
    if (!Array.isArray(written)) return changes.get(0);
    return written.every((_, index) => changes.get(index) === REMOVE) ? REMOVE : new ListPatch(changes);
  };
  return Object.fromEntries(
    [...edits].map(([section, changes]) => [section, sectionPatch(source.raw[section], changes)]),
  );
}
