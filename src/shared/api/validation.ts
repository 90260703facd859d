import type { z } from 'zod';
import { getOrInsert } from '../maps';
import { invalidFields, type FieldErrors } from './errors';
import { plainMessage } from './validation-messages';

function flattenIssues(issues: readonly z.core.$ZodIssue[]): FieldErrors {
  const byPath = new Map<string, string[]>();
  for (const issue of issues) {
    const path = issue.path.map(String).join('.');
    getOrInsert(byPath, path, () => []).push(issue.message);
  }
  return Object.fromEntries(byPath);
}

/** What is wrong with the input, by field; empty if nothing is. */
export const faultsOf = (schema: z.ZodType, input: unknown): FieldErrors =>
  flattenIssues(schema.safeParse(input, { error: plainMessage }).error?.issues ?? []);

/** The first thing that is wrong with the input. */
export const firstFaultOf = (schema: z.ZodType, input: unknown): string | undefined =>
  Object.values(faultsOf(schema, input))[0]?.[0];

/** Parses the input, or throws an error that names each bad field. */
export function validate<S extends z.ZodType>(schema: S, input: unknown): z.output<S> {
  const result = schema.safeParse(input, { error: plainMessage });
  if (!result.success) throw invalidFields(flattenIssues(result.error.issues));
  return result.data;
}
