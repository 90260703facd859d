import type { z } from 'zod';
import { invalidFields, type FieldErrors } from './errors';

export function flattenIssues(issues: readonly z.core.$ZodIssue[]): FieldErrors {
  const byPath = new Map<string, string[]>();
  for (const issue of issues) {
    const path = issue.path.map(String).join('.');
    byPath.set(path, [...(byPath.get(path) ?? []), issue.message]);
  }
  return Object.fromEntries(byPath);
}

const nameMissingValues: z.core.$ZodErrorMap = (issue) => (issue.input === undefined ? 'Required' : undefined);

/** Parses the input, or throws an error that names each bad field. */
export function validate<S extends z.ZodType>(schema: S, input: unknown): z.output<S> {
  const result = schema.safeParse(input, { error: nameMissingValues });
  if (!result.success) throw invalidFields(flattenIssues(result.error.issues));
  return result.data;
}
