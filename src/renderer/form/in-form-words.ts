import { labelOf, resolveSchema, type FieldSchema } from '@shared/entities/description';
import { AppError, invalidFields } from '@shared/api/errors';

/** `menu.Fleet.0.name` reads "Menu › Fleet › 1 › Name". */
function labelAt(path: string, root: FieldSchema): string {
  let schema = root;
  const labels = path.split('.').map((key) => {
    const { properties = {}, items, additionalProperties } = resolveSchema(schema, root);
    if (Object.hasOwn(properties, key)) return labelOf(key, (schema = properties[key]!));
    schema = items ?? (typeof additionalProperties === 'object' ? additionalProperties : {});
    return items ? Number(key) + 1 : key;
  });
  return labels.join(' › ');
}

/** The core names a bad field by its path, for programs. A form names it by its label. */
export function inFormWords(error: Error, schema: FieldSchema): Error {
  const faults = error instanceof AppError && error.code === 'invalid' && error.extra.fieldErrors;
  if (!faults) return error;
  return invalidFields(
    Object.fromEntries(Object.entries(faults).map(([path, messages]) => [labelAt(path, schema), messages])),
  );
}
