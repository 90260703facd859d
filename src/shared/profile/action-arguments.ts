import { z } from 'zod';

/** As a file declares them, in the order of the native API's enum. */
export const ARGUMENT_TYPES = ['bool', 'int', 'float', 'string', 'bool[]', 'int[]', 'float[]', 'string[]'] as const;

/** A variable of a user-defined action. */
export interface ActionArgument {
  name: string;
  type: (typeof ARGUMENT_TYPES)[number];
}

/** The bounds are refinements, since a form would draw a slider between stated ones. */
const ITEMS = {
  bool: z.boolean(),
  int: z.int().refine((value) => value === (value | 0), 'Must fit in 32 bits'),
  float: z.number().refine((value) => Number.isFinite(Math.fround(value)), 'Must fit in a 32-bit float'),
  string: z.string().refine((text) => text.length <= 1000, 'At most 1000 characters'),
};

const itemTypeOf = ({ type }: ActionArgument) => type.replace('[]', '') as keyof typeof ITEMS;
export const isList = ({ type }: ActionArgument) => type.endsWith('[]');

/** ESPHome ignores a call that lacks one. */
export function argumentsSchema(fields: ActionArgument[]) {
  const schemaOf = (field: ActionArgument) =>
    isList(field) ? z.array(ITEMS[itemTypeOf(field)]).max(1000) : ITEMS[itemTypeOf(field)];
  return z.strictObject(Object.fromEntries(fields.map((field) => [field.name, schemaOf(field)])));
}
