import { z } from 'zod';
import '../entities/field-meta';
import type { Chip, ChipFamily } from './chips';
import type { Bus } from './esphome/buses';
import type { ComponentFacts as EsphomeFacts } from './esphome/facts';
import type { Field, Setting } from './esphome/field';
import type { Params } from './part';
import type { PartBuilder } from './part-builder';
import type { PinNeed } from './pin-need';

export const CATEGORIES = [
  'Network and power',
  'Inputs',
  'Outputs',
  'Sensors',
  'Displays',
  'Climate, covers and locks',
  'Sound',
  'Buses and expanders',
  'Values and logic',
  'Hubs and others',
] as const;

export type Category = (typeof CATEGORIES)[number];

/** Where a parameter sits in an entry of an ESPHome file. */
export interface ImportField {
  /** Dotted, from the entry. */
  path: string;
  /** What ESPHome assumes when the entry is silent, where that is not the parameter's default. */
  absent?: unknown;
  read?(value: unknown): unknown;
  write?(value: unknown): unknown;
}

/** Which entries of an ESPHome file are this component. */
export interface ImportRule {
  section: string;
  platform?: string;
  when?(entry: Params): boolean;
  /** By parameter. A text is short for `{path}`. */
  fields: Record<string, string | ImportField>;
}

interface ComponentFacts {
  type: string;
  label: string;
  category: Category;
  description: string;
  /** A definition has at most one. */
  single?: boolean;
  /** Types that the definition must have too. */
  needs?: string[];
  /** The supply of the usual module, for the wiring sheet. */
  supply?: '3.3 V' | '5 V' | '12 V';
  chips?: ChipFamily[];
  /** What it needs that the other chips lack, such as Bluetooth. */
  chipFeature?: string;
  /** Parameters that hold the name of another part, with that part's type. */
  refers?: Record<string, string>;
  imports?: ImportRule[];
}

interface Buildable<P> extends ComponentFacts {
  pins: Record<string, PinNeed>;
  /** Why these parameters cannot work on this chip, if so. */
  refuse?(params: P, chip: Chip): string | undefined;
  build(part: PartBuilder, params: P): void;
}

/** One of those that are written by hand, in `components/`. */
export interface OwnComponent extends Buildable<Params> {
  esphome?: undefined;
  /** The parameters other than pins: what a form shows. */
  settings: z.ZodObject;
  schema: z.ZodObject;
}

/** One that is derived from ESPHome's schema, as it is for one part. Its parameters are ESPHome's keys. */
export interface EsphomeComponent extends Buildable<Params> {
  esphome: EsphomeFacts;
  /** With the settings of its serial bus. */
  field: Field;
  /** Those that the part has, and those that it could have. */
  found: Setting[];
  /** The bus that its pins make, and the key by which its entry names that. */
  bus?: { bus: Bus; key: string };
}

export type Component = OwnComponent | EsphomeComponent;

const gpioNumber = z.preprocess(
  (value) => (typeof value === 'string' && /^(GPIO)?\d+$/i.test(value) ? Number(value.replace(/\D/g, '')) : value),
  z.int('Must be a GPIO number, such as 4').min(0).max(63),
);

const expanderPin = z.object({ number: z.int().min(0) }).catchall(z.string().regex(/^\w+$/));

const readings = z.record(z.string(), z.record(z.string(), z.unknown())).optional().meta({
  label: 'Readings',
  hint: "By monitor: ESPHome's filters, unit_of_measurement and accuracy_decimals",
});

type ParamsOf<Shape extends z.ZodRawShape, Pin extends string> = z.output<z.ZodObject<Shape>> & {
  [Name in Pin]?: number;
};

export function defineComponent<Shape extends z.ZodRawShape, Pin extends string = never>(
  definition: ComponentFacts & {
    params: Shape;
    /** It measures numbers, as every sensor does, so it takes `readings`. */
    hasReadings?: boolean;
    pins?: Record<Pin, PinNeed<z.output<z.ZodObject<Shape>>>>;
  } & Pick<Buildable<ParamsOf<Shape, NoInfer<Pin>>>, 'build' | 'refuse'>,
): OwnComponent {
  const { params, pins = {}, hasReadings = definition.category === 'Sensors', ...rest } = definition;
  const pinFields = Object.entries<PinNeed>(pins).map(([name, { label, expandable }]) => [
    name,
    (expandable ? z.union([gpioNumber, expanderPin], 'Must be a GPIO number, such as 4') : gpioNumber)
      .optional()
      .meta({ label }),
  ]);
  const measures = hasReadings && { readings };
  const schema = z.strictObject({ ...Object.fromEntries(pinFields), ...params, ...measures });
  return { ...rest, pins, settings: z.object(params), schema } as OwnComponent;
}
