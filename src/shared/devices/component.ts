import { z } from 'zod';
import '../entities/field-meta';
import type { Chip, ChipFamily } from './chips';
import type { Params } from './part';
import type { PartBuilder } from './part-builder';

export const CATEGORIES = ['Network and power', 'Inputs', 'Outputs', 'Sensors'] as const;

export interface PinNeed<P = Params> {
  label: string;
  /** `both` is driven and read; `pwm` and `interrupt` are an output and an input that need hardware behind them. */
  use: 'input' | 'interrupt' | 'output' | 'pwm' | 'both' | 'analog' | 'wake';
  optional?: boolean;
  /** Parts whose bus pins are the same share that bus. */
  bus?: 'i2c' | 'modbus' | 'uart';
  pull?(params: P): string;
}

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
  category: (typeof CATEGORIES)[number];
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

export interface Component<P = Params> extends ComponentFacts {
  pins: Record<string, PinNeed>;
  /** The parameters other than pins: what a form shows. */
  settings: z.ZodObject;
  schema: z.ZodObject;
  /** Why these parameters cannot work on this chip, if so. */
  refuse?(params: P, chip: Chip): string | undefined;
  build(part: PartBuilder, params: P): void;
}

const gpioNumber = z.preprocess(
  (value) => (typeof value === 'string' && /^(GPIO)?\d+$/i.test(value) ? Number(value.replace(/\D/g, '')) : value),
  z.int('Must be a GPIO number, such as 4').min(0).max(63),
);

type ParamsOf<Shape extends z.ZodRawShape, Pin extends string> = z.output<z.ZodObject<Shape>> & {
  [Name in Pin]?: number;
};

export function defineComponent<Shape extends z.ZodRawShape, Pin extends string = never>(
  definition: ComponentFacts & {
    params: Shape;
    pins?: Record<Pin, PinNeed<z.output<z.ZodObject<Shape>>>>;
  } & Pick<Component<ParamsOf<Shape, NoInfer<Pin>>>, 'build' | 'refuse'>,
): Component {
  const { params, pins = {}, ...rest } = definition;
  const pinFields = Object.entries<PinNeed>(pins).map(([name, { label }]) => [
    name,
    gpioNumber.optional().meta({ label }),
  ]);
  const schema = z.strictObject({ ...Object.fromEntries(pinFields), ...params });
  return { ...rest, pins, settings: z.object(params), schema } as Component;
}

export const I2C_PINS = {
  sda: { label: 'SDA', use: 'both', bus: 'i2c' },
  scl: { label: 'SCL', use: 'both', bus: 'i2c' },
} as const;

/** Named from the board's side: its TX goes to the module's RX. */
export const uartPins = (bus: 'uart' | 'modbus' = 'uart') =>
  ({
    tx_pin: { label: 'TX', use: 'output', bus },
    rx_pin: { label: 'RX', use: 'interrupt', bus },
  }) as const;
