import { z } from 'zod';

/** As a file declares them, in the order of the native API's enum. */
export const ARGUMENT_TYPES = ['bool', 'int', 'float', 'string', 'bool[]', 'int[]', 'float[]', 'string[]'] as const;

/** A variable of a user-defined action. */
export interface ActionArgument {
  name: string;
  type: (typeof ARGUMENT_TYPES)[number];
}

const ITEMS = { bool: z.boolean(), int: z.int32(), float: z.float32(), string: z.string().max(1000) };

export const itemTypeOf = ({ type }: ActionArgument) => type.replace('[]', '') as keyof typeof ITEMS;
export const isList = ({ type }: ActionArgument) => type.endsWith('[]');

/** ESPHome ignores a call that lacks one. */
export function argumentsSchema(fields: ActionArgument[]) {
  const schemaOf = (field: ActionArgument) =>
    isList(field) ? z.array(ITEMS[itemTypeOf(field)]).max(1000) : ITEMS[itemTypeOf(field)];
  return z.strictObject(Object.fromEntries(fields.map((field) => [field.name, schemaOf(field)])));
}
