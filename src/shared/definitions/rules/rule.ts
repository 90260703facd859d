import type { Place } from '../import/places';
import type { Params } from '../part';

/** A file, and the keys from its top. It holds only until the text is next changed. */
export type At = Pick<Place, 'path' | 'keys'>;

export const inside = ({ path, keys }: At, ...more: At['keys']): At => ({ path, keys: [...keys, ...more] });
export const outside = ({ path, keys }: At): At => ({ path, keys: keys.slice(0, -1) });
export const isWithin = (inner: At, outer: At) =>
  inner.path === outer.path && outer.keys.every((key, index) => inner.keys[index] === key);
export const isSamePlace = (a: At, b: At) => a.keys.length === b.keys.length && isWithin(a, b);

export type StepKind = 'action' | 'condition';

/** An action or a condition. */
export interface Step {
  at: At;
  kind: StepKind;
  /** Such as `switch.turn_on`. Empty for YAML that is not one step, which is kept whole. */
  name: string;
  /** What is written under the name; without a name, all of it. */
  value: unknown;
  branches: Branch[];
}

/** A run of actions, or the conditions of one test. */
export interface Branch {
  at: At;
  kind: StepKind;
  /** The key that it is under in its step, such as `else`. Empty where it is the step's whole value. */
  key: string;
  /** ESPHome takes one step where it takes a list. */
  form: 'list' | 'lone' | 'absent';
  steps: Step[];
}

/** What a trigger belongs to: an entity, a component, or a section such as `esphome`. */
export interface Owner {
  at: At;
  section: string;
  /** As written, with any `${name}`. */
  id?: string;
  name?: string;
  platform?: string;
  /** It only adds to an entry that is declared elsewhere: by a part, or in a package. */
  isExtension: boolean;
}

/** One ESPHome automation. */
export interface Rule {
  /** Of the mapping with its `then`, or else of its bare actions. */
  at: At;
  owner: Owner;
  /** The key that it is under, such as `on_press`. Empty for a script or an interval, which is its own owner. */
  trigger: string;
  /** What is written beside its `then`. */
  settings: Params;
  /** All of its actions. */
  actions: Branch;
  /** How long the trigger's state must last. The first two of `actions` then do the waiting: see `hold.ts`. */
  hold?: string;
  /** The actions that its author thinks of: those after the hold. */
  body: Branch;
}

/** Every step, each before those inside it. */
export const stepsIn = (branch: Branch): Step[] =>
  branch.steps.flatMap((step) => [step, ...step.branches.flatMap(stepsIn)]);

export const branchesIn = (branch: Branch): Branch[] => [branch, ...stepsIn(branch).flatMap((step) => step.branches)];

/** An `!include` in the place of a list may be a list itself, so nothing can be put beside it. */
export const isClosed = ({ form, steps }: Branch) => form === 'lone' && steps[0]!.name === '';

/** The key of an automation's actions. An object literal with this key would look like a promise to the linter. */
export const THEN = 'then';
