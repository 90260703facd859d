import { previewIdentity } from '../assemble';
import { Assembly } from '../assembly';
import { componentOf, paramsOf } from '../catalogue';
import type { EsphomeComponent, OwnComponent } from '../component';
import type { Design } from '../design';
import { entityNameAt } from '../esphome/building';
import { faultsIn, type Fault } from '../esphome/faults';
import { groupOf, isMapping, itemsIn, keyIn, valueIn, withValueAt, type Path } from '../esphome/field';
import { labelOfPath } from '../esphome/labels';
import { readingInFile } from '../import/edits';
import { endpointFinder } from '../import/endpoints';
import { Places } from '../import/places';
import { entriesIn, readSource } from '../import/source';
import { networkOf } from '../network';
import type { Params, Part } from '../part';
import { idOf, PartBuilder } from '../part-builder';
import { importedEntryOf } from '../wiring';
import { isReading, keyOfReading, READING, readingSettingsOf } from './own-readings';

/** A number that a part measures, and that can be filtered. */
export interface Reading {
  label: string;
  /** Where its settings are in the part's parameters. */
  path: Path;
  /** Its `filters`, `unit_of_measurement` and `accuracy_decimals`, as far as they are set. */
  settings: Params;
  /** The filters that hand-written YAML adds after those. */
  later: unknown[];
  /** Absent if it is not published. */
  endpoint?: string;
}

function endpointOf(design: Design, entry: Params): string | undefined {
  const prefix = networkOf(design, new Places(design)).prefix ?? previewIdentity(design.name).name;
  return endpointFinder({ section: 'sensor', entry }, prefix)('sensor', '')?.state;
}

/** Hand-written YAML reaches a reading through the entry with the part's id. */
function laterFilters({ yaml, imported }: Design, part: Part, keys: Path): unknown[] {
  if (imported) return [];
  const entries = Object.values(readSource(yaml).raw).flatMap(entriesIn).filter(isMapping);
  const entry = entries.find(({ id }) => id === (part.params.id ?? idOf(part)));
  return itemsIn(valueIn(entry, [...keys, 'filters']));
}

function monitorsOf({ chip, name }: Design, part: Part, component: OwnComponent) {
  const params = paramsOf(part, chip);
  const builder = new PartBuilder(new Assembly(chip, [part], previewIdentity(name), ''), part, params);
  component.build(builder, params);
  return builder.subsystem.monitors.filter(isReading);
}

function ownReadings(design: Design, part: Part, component: OwnComponent): Reading[] {
  if (!('readings' in component.schema.shape)) return [];
  const imported = importedEntryOf(design, part);
  return monitorsOf(design, part, component).flatMap(({ name, description, endpoint }) => {
    const keys = keyOfReading(name) ? [name] : [];
    const inFile = imported && readingInFile(imported, name);
    if (imported && !inFile) return [];
    return {
      label: description,
      path: ['readings', name],
      settings: readingSettingsOf(part.params)[name] ?? inFile ?? {},
      later: laterFilters(design, part, keys),
      endpoint: imported ? endpointOf(design, valueIn(imported.entry, keys) as Params) : endpoint,
    };
  });
}

function esphomeReadings(design: Design, part: Part, { found, label }: EsphomeComponent): Reading[] {
  return found.flatMap(({ field, value, path }) => {
    if (!isMapping(value) || keyIn(groupOf(field, value), 'filters')?.item?.registry !== 'sensor.filter') return [];
    return {
      label: path.length > 0 ? labelOfPath(path) : label,
      path,
      settings: value,
      later: laterFilters(design, part, path),
      endpoint: endpointOf(design, { name: part.origin ? undefined : entityNameAt(part, path), ...value }),
    };
  });
}

export function readingsOf(design: Design, part: Part): Reading[] {
  const component = componentOf(part);
  return component.esphome ? esphomeReadings(design, part, component) : ownReadings(design, part, component);
}

/** In an imported file's part, settings that are there but empty take the file's away. */
export function withReadingSettings(part: Part, { path }: Reading, settings: Params): Part {
  const isOwn = !componentOf(part).esphome;
  const isEmpty = isOwn && !part.origin && Object.keys(settings).length === 0;
  const params = withValueAt(part.params, path, isEmpty ? undefined : settings);
  const hasNone = isOwn && Object.keys(readingSettingsOf(params)).length === 0;
  return { ...part, params: hasNone ? withValueAt(params, ['readings'], undefined) : params };
}

/** What is wrong with the `readings` of one of our own parts. */
export function readingFaults(design: Design, part: Part): Fault[] {
  const component = componentOf(part);
  if (component.esphome || !part.params.readings) return [];
  const names = monitorsOf(design, part, component).map(({ name }) => name);
  return Object.entries(readingSettingsOf(part.params)).flatMap(([name, settings]) =>
    names.includes(name)
      ? faultsIn(READING, settings, ['readings', name])
      : { path: ['readings', name], message: `It has no such reading, only ${names.join(', ')}` },
  );
}
