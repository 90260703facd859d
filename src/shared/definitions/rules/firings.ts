import { Places, type Files } from '../import/places';
import { fingerprintOf } from '../version';
import { Ranges } from '../yaml/ranges';
import { nodeAt } from '../yaml/reading';
import { findRules } from './find-rules';
import { stepsIn, type Rule, type Step } from './rule';

/** What tells one owner from another, in a hand-written entry and in the generated one that it is merged into. */
const marksOf = ({ owner: { id, name, platform, at } }: Rule) =>
  [id, name, platform, at.keys.at(-1)].filter((mark) => typeof mark === 'string');

const contentOf = (steps: Step[]) => JSON.stringify(steps.map(({ name, value }) => [name, value]));
const withInner = (steps: Step[]) => steps.flatMap((step) => [step, ...step.branches.flatMap(stepsIn)]);
const namesOf = (steps: Step[]) => withInner(steps).map(({ name }) => name);

/**
 * The name under which a twin counts each action. It comes from what the rule says, so a rule keeps lighting up while
 * others are edited around it, and one that differs from the firmware's does not.
 */
export function firingKeys(rules: Rule[]): Map<Step, string> {
  const seen = new Map<string, number>();
  return new Map(
    rules.flatMap((rule) => {
      const text = JSON.stringify([marksOf(rule), rule.trigger, rule.settings]) + contentOf(rule.actions.steps);
      seen.set(text, (seen.get(text) ?? 0) + 1);
      const key = fingerprintOf(text + seen.get(text));
      return stepsIn(rule.actions).map((step, index) => [step, `${key}.${index}`] as const);
    }),
  );
}

/** The steps of the built configuration that a written rule became. Generated steps may stand before or after them. */
function builtSteps(rule: Rule, built: Rule[], taken: Set<Step>): Step[] {
  const { steps } = rule.actions;
  const [names, marks] = [namesOf(steps).join(), marksOf(rule)];
  const candidates = built
    .filter(({ trigger, owner }) => trigger === rule.trigger && owner.section === rule.owner.section)
    .flatMap((other) =>
      other.actions.steps.flatMap((first, at, all) => {
        const run = all.slice(at, at + steps.length);
        if (taken.has(first) || first.name !== steps[0]?.name || namesOf(run).join() !== names) return [];
        const shared = marks.filter((mark) => marksOf(other).includes(mark)).length;
        // A device's copy may have other topics in it, so equal content counts but is not required.
        const alike = [
          contentOf(run) === contentOf(steps),
          JSON.stringify(other.settings) === JSON.stringify(rule.settings),
        ];
        return { run, score: 4 * shared + alike.filter(Boolean).length + Number(run.length === all.length) };
      }),
    );
  const run = candidates.toSorted((a, b) => b.score - a.score)[0]?.run ?? [];
  for (const step of run) taken.add(step);
  return withInner(run);
}

export interface WatchedStep {
  /** Empty for the main file. */
  file: string;
  line: number;
  column: number;
  /** More than one where an anchor is used by several rules. */
  keys: string[];
}

/** Where in the built configuration each written action is, for the twin's build to count its runs. */
export function stepsToWatch(source: Files, built: Files): WatchedStep[] {
  const [rules, builtRules, places] = [findRules(source), findRules(built), new Places(built)];
  const [keys, taken] = [firingKeys(rules), new Set<Step>()];
  const watched = new Map<unknown, WatchedStep>();
  for (const rule of rules) {
    const written = stepsIn(rule.actions);
    for (const [index, { at, kind, name }] of builtSteps(rule, builtRules, taken).entries()) {
      const file = places.fileAt(at.path);
      const node = nodeAt(file, at.keys);
      const nameNode = node?.kind === 'mapping' ? node.items[0]?.key : node;
      if (kind !== 'action' || !name || !nameNode) continue;
      if (!watched.has(node)) watched.set(node, { file: at.path, ...new Ranges(file).positionOf(nameNode), keys: [] });
      watched.get(node)!.keys.push(keys.get(written[index]!)!);
    }
  }
  return [...watched.values()];
}
