import { resolveSchema } from '@shared/entities/description';
import type { Fields } from '@shared/entities/entity';
import type { Page } from '@shared/api/list-query';
import { useAddress } from '../api/queries';
import { literalsOf } from './field-kind';
import { useFormState, type FieldProps } from './form-context';

/** The values that a dropdown offers: those of the schema, or those that the API lists. */
export function useOptions({ schema, siblings, locked }: FieldProps): { options: unknown[]; error?: string } {
  const { root } = useFormState();
  const { generateOptions, refersTo } = schema;
  const url = generateOptions?.url.replace(/\{(\w+)\}/g, (_, name: string) =>
    encodeURIComponent(String(siblings?.[name] ?? '')),
  );
  const { data: answer, error } = useAddress(
    locked ? undefined : (url ?? (refersTo && `${refersTo}?all=1&orderBy=id`)),
  );
  // A schema may name any address, a user's API too.
  const data = answer as unknown[] | Page<Fields> | undefined;
  const fetched = Array.isArray(data) ? data : data?.items.map((item) => item[generateOptions?.field ?? 'id']);
  const fixed = literalsOf(schema.type === 'array' ? resolveSchema(schema.items ?? {}, root) : schema);
  return { options: fetched ?? fixed ?? [], error: error?.message };
}
