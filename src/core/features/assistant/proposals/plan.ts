import { structuredPatch } from 'diff';
import type { z } from 'zod';
import type { Applied, DiffLine, Proposal } from '@shared/assistant/protocol';
import { tooLarge } from '@shared/api/errors';
import type { Scope } from '../tool';

/** A change that has passed its checks. Nothing happens before `carryOut`. */
export interface Plan extends Pick<Proposal, 'title' | 'diff' | 'effect'> {
  /** For the event: what it changes. */
  target: string;
  warnings?: string[];
  carryOut(): Promise<Done> | Done;
}

/** `undo` is for what was saved. It throws, and changes nothing, if that has been changed since. */
type Done = Applied & { undo?(): Promise<unknown> };

/** One kind of proposal. It is planned twice: to be shown, and again to be applied, against what is there by then. */
export interface Planner<Input = unknown> {
  kind: Proposal['kind'];
  name: string;
  description: string;
  input: z.ZodType<Input>;
  isOffered?(scope: Scope): boolean;
  /** One input for two calls of the same answer, where the second must allow for the first. */
  join?(earlier: Input, later: Input): Input | undefined;
  plan(input: Input, scope: Scope): Promise<Plan> | Plan;
}

export const definePlanner = <Input>(planner: Planner<Input>) => planner as Planner;

/** More than anyone reviews, and it bounds the time that a diff takes. */
export const MOST_CHANGED_LINES = 3000;
export const tooManyChanges = () => tooLarge(`A proposal changes at most ${MOST_CHANGED_LINES} lines`);

const KINDS: Record<string, DiffLine['kind']> = { '+': 'added', '-': 'removed', ' ': 'same' };

export function diffOf(before: string, after: string, context = 2): DiffLine[] {
  const patch = structuredPatch('', '', before, after, '', '', { context, maxEditLength: MOST_CHANGED_LINES });
  if (!patch) throw tooManyChanges();
  return patch.hunks.flatMap(({ lines }, at): DiffLine[] => [
    ...(at > 0 ? [{ kind: 'gap' as const, text: '' }] : []),
    ...lines.flatMap((line) =>
      KINDS[line[0]!] ? { kind: KINDS[line[0]!]!, text: line.slice(1).replace(/\r$/, '') } : [],
    ),
  ]);
}
