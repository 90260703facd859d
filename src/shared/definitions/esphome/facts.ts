import type { Params } from '../part';
import { ANY, groupOf, keyIn, type Field } from './field';

/** A component, such as `i2c`, or a platform, such as `sensor.dht`. */
export interface ComponentFacts {
  type: string;
  field: Field;
  /** A configuration may have several. */
  many?: true;
  needs?: string[];
  /** What ESPHome adds by itself along with it. */
  loads?: string[];
  conflicts?: string[];
  /** ESPHome's names for the chips that it runs on. Absent for all of them. */
  chips?: string[];
  /** On an ESP32 it needs the Arduino framework. */
  arduino?: true;
  /** What it asks of its UART or SPI bus. */
  bus?: Params;
  /** The pins that it offers to other parts, and the key by which they name it. */
  expander?: { key: string; modes: string[]; pins: number[] };
  /** The least that its schema accepts, with its usual readings. `<pin>`, `<ref>` and `<file>` are left to fill in. */
  starter: Params;
  starters?: Record<string, Params>;
}

/** As stored: each field is written once, and a number stands for it. */
export interface CatalogueFile {
  version: string;
  components: (Omit<ComponentFacts, 'field'> & { field: number })[];
  registries: Record<string, number[]>;
  classes: Record<string, string[]>;
  fields: (Omit<Field, 'keys' | 'variants' | 'item'> & { keys?: number[]; variants?: number[]; item?: number })[];
}

/** What one version of ESPHome can be configured with. */
export interface EsphomeFacts {
  version: string;
  components: Map<string, ComponentFacts>;
  /** `action`, `condition`, `sensor.filter` and the like. */
  registries: Record<string, Field[]>;
  /** The classes that each class derives from. */
  classes: Record<string, string[]>;
}

/** A field comes after those inside it, so one pass links them. The file is used up. */
function linked({ version, components, registries, classes, fields }: CatalogueFile): EsphomeFacts {
  const at = (index: number) => fields[index] as unknown as Field;
  for (const [index, { keys, variants, item }] of fields.entries()) {
    const field = at(index);
    field.key ??= '';
    if (keys) field.keys = keys.map(at);
    if (variants) field.variants = variants.map(at);
    if (item !== undefined) field.item = at(item);
  }
  return {
    version,
    classes,
    components: new Map(components.map((each) => [each.type, { ...each, field: at(each.field) }])),
    registries: Object.fromEntries(Object.entries(registries).map(([name, entries]) => [name, entries.map(at)])),
  };
}

const NONE: EsphomeFacts = { version: '', components: new Map(), registries: {}, classes: {} };
let read: (() => CatalogueFile) | undefined;
let facts: EsphomeFacts | undefined;

/** Says where the catalogue comes from. It is large, so it is read only when something asks. */
export function provideCatalogue(reader: () => CatalogueFile): void {
  read = reader;
  facts = undefined;
}

/** Empty until a catalogue is provided, as on a page that has not opened the editor. */
export const esphomeFacts = (): EsphomeFacts => (facts ??= read && linked(read())) ?? NONE;

export const entriesOfRegistry = (name: string) => esphomeFacts().registries[name] ?? [];

export const registryEntry = (name: string, key: string) =>
  entriesOfRegistry(name).find((field) => field.key === key) ?? ANY;

export const isA = (type: string | undefined, wanted: string | undefined) =>
  type !== undefined && (type === wanted || (esphomeFacts().classes[type]?.includes(wanted!) ?? false));

/** The class of what a group declares. */
export function classOf(field: Field, value?: unknown): string | undefined {
  const id = keyIn(groupOf(field, value), 'id');
  return id?.kind === 'id' ? id.class : undefined;
}

/** Whether it is something that a device reads or does, such as a sensor or a switch. */
export const isEntity = (field: Field, value?: unknown) =>
  keyIn(groupOf(field, value), 'disabled_by_default') !== undefined;
