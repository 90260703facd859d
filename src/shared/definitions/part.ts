import { z } from 'zod';
import { firmwareText } from './param-kinds';

export type Params = Record<string, unknown>;

export const partName = firmwareText(60)
  .refine((name) => name !== '' && name === name.trim(), 'Must not be empty, or start or end with a space')
  .refine((name) => !name.includes('/'), 'Must not hold "/", which ESPHome reserves')
  .refine((name) => !name.includes('$'), 'Must not hold "$", which starts a substitution')
  .refine((name) => name.toLowerCase() !== 'none', 'ESPHome reads "none" as no name');

/** These sections shape a configuration, and can fetch and run code as it is read. No part may write one. */
export const isFileSection = (name: string) =>
  /^(substitutions|packages|external_components|dashboard_import)$/.test(name);

/** One use of a component in a definition. */
export const partShape = z.strictObject({
  type: z.string().max(200),
  name: partName.optional(),
  params: z.record(z.string(), z.unknown()).default({}),
  /** Where the editor draws it. */
  position: z.object({ x: z.number(), y: z.number() }).optional(),
  /** The warnings that its user has accepted. */
  acknowledged: z.array(z.string()).optional(),
  /** The entry of the imported file that it stands for, as `section.index`. */
  origin: z.string().optional(),
});

export type Part = z.output<typeof partShape>;

export type NamedPart = Pick<Part, 'type' | 'name'>;

export const nameOf = (part: NamedPart) => part.name ?? part.type;

/** The part's name as it stands in topics, ids and URLs. */
export function slugOf(part: NamedPart): string {
  const letters = nameOf(part).normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();
  return letters.replace(/[^a-z0-9]+/g, '_').replace(/^_|_$/g, '') || part.type;
}

/** Tells a part from the others through an edit and a save, which can give an imported file's parts other names and indexes. */
export function keyOfPart(parts: readonly Part[], index: number): string {
  const kindOf = ({ type, origin }: Part) => `${type} ${origin ? 'imported' : 'added'}`;
  const kind = kindOf(parts[index]!);
  return `${kind} ${parts.slice(0, index).filter((part) => kindOf(part) === kind).length}`;
}

/** `wanted`, or the first of `wanted 2`, `wanted 3` and so on that no part has. */
export function freeName(wanted: string, type: string, parts: readonly Part[]): string {
  const taken = new Set(parts.map(slugOf));
  const isFree = (name: string) => !taken.has(slugOf({ type, name }));
  if (isFree(wanted)) return wanted;
  const stem = wanted.replace(/ \d+$/, '');
  let number = 2;
  while (!isFree(`${stem} ${number}`)) number++;
  return `${stem} ${number}`;
}
