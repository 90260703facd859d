import { badRequest } from '../../api/errors';
import { Places, type Files } from '../import/places';
import { readSource, valueAt } from '../import/source';
import type { Params } from '../part';
import { Nest, REMOVE, Replace } from '../yaml/patching';
import { expanded, isRecord, nodeAt, plainValue } from '../yaml/reading';
import { Tagged } from '../yaml/writing';
import { copyOf, markedStep, patchedAt, withCopyAdded, withStepAdded, type Edited } from './edit-steps';
import { AUTOMATION_SECTIONS, entriesInFiles, findRules } from './find-rules';
import { heldActions, lastingCondition } from './hold';
import { inside, isClosed, isSamePlace, isWithin, outside, THEN, type At, type Rule } from './rule';
import { difference } from '../yaml/difference';

/** What a new rule is to start on. */
export interface NewRule {
  section: string;
  /** Where its owner is written. Otherwise the rule goes in an entry that has only `id`, or with no `id` in the section. */
  at?: At;
  id?: string | Tagged;
  /** An entry to add for the rule, such as a clock. */
  entry?: Params;
  /** Empty for a script or an interval. */
  trigger: string;
  settings?: Params;
  /** The trigger takes one automation only. */
  isSingle?: boolean;
}

function writtenAt(files: Files, { path, keys }: At): unknown {
  const file = new Places(files).fileAt(path);
  const node = nodeAt(file, keys);
  return node && plainValue(expanded(file, node));
}

export const ruleAt = (files: Files, at: At) => findRules(files).find((rule) => isSamePlace(rule.at, at))!;
const idText = (id: unknown) => (id instanceof Tagged ? id.text : id);

/** Adds an entry to a section of the main file, or of the file that stands in for that section. A package stays as it is. */
function withEntry(files: Files, section: string, entry: Params): Required<Edited> {
  const [first] = new Places(files).at(section);
  const isMain = first && (section in readSource(files.yaml).raw || '<<' in readSource(files.yaml).raw);
  const { path, keys, value } = isMain ? first : { path: '', keys: [section], value: undefined };
  if (value instanceof Tagged) throw badRequest(`"${section}" is in ${value.text}, which has not been supplied.`);
  const at = { path, keys };
  const listed = isRecord(value) ? patchedAt(files, at, new Nest([0])) : files;
  const index = Array.isArray(value) ? value.length : Number(isRecord(value));
  return { files: patchedAt(listed, at, [entry]), at: inside(at, index) };
}

function withOwner(files: Files, { section, at, id, entry: added }: NewRule): Required<Edited> {
  if (at) return { files, at };
  if (added) return withEntry(files, section, added);
  if (id === undefined) return { files, at: { path: '', keys: [section] } };
  const written = entriesInFiles(new Places(files)).find(
    (entry) => entry.section === section && idText(valueAt(entry.place.value, 'id')) === idText(id),
  );
  return written ? { files, at: inside(written.place) } : withEntry(files, section, { id });
}

/** Adds a rule with no actions. A trigger that takes only one, and has it, is left alone: the answer points at that one. */
export function withRuleAdded(given: Files, wanted: NewRule): Required<Edited> {
  const automation = { ...wanted.settings, [THEN]: [] };
  if (wanted.trigger === '') return withEntry(given, wanted.section, automation);
  const { files, at: owner } = withOwner(given, wanted);
  const at = inside(owner, wanted.trigger);
  const others = findRules(files).filter((rule) => isWithin(rule.at, at));
  const [first] = others;
  if (!first) return { files: patchedAt(files, at, new Replace([automation])), at: inside(at, 0) };
  if (wanted.isSingle) return { files, at: first.at };
  const isListed = !isSamePlace(first.at, at);
  const listed = isListed ? files : patchedAt(files, at, new Nest(isBare(first) ? nestingOf(first) : [0]));
  return { files: patchedAt(listed, at, [automation]), at: inside(at, others.length) };
}

/** It is written as actions alone, with no `then` that settings could go beside. */
const isBare = (rule: Rule) => isSamePlace(rule.at, rule.actions.at);

function nestingOf({ actions, trigger }: Rule): Nest['keys'] {
  if (isClosed(actions)) throw badRequest(`"${trigger}" is written in another file. Change it there.`);
  return [0, THEN];
}

/** `isGenerated` says which sections a part or the board makes, and so need not stay written once they are empty. */
export function withRuleRemoved(
  files: Files,
  rule: Rule,
  isGenerated: (section: string) => boolean = () => false,
): Files {
  const { section, isExtension } = rule.owner;
  let at = rule.at;
  // Whatever was only there to hold the rule goes with it.
  for (; at.keys.length > 1; at = outside(at)) {
    const outer = writtenAt(files, outside(at)) as object;
    const isOwner = outside(at).keys.length <= rule.owner.at.keys.length;
    const others = Object.keys(outer).filter((key) => key !== String(at.keys.at(-1)) && !(isExtension && key === 'id'));
    const mayGo =
      isExtension || AUTOMATION_SECTIONS.includes(section) || (at.keys.length === 2 && isGenerated(section));
    if (others.length > 0 || (isOwner && !mayGo)) break;
  }
  const result = patchedAt(files, at, REMOVE);
  // The empty line that was put before a new section goes with it.
  return at.keys.length === 1 && !at.path ? { ...result, yaml: result.yaml.replace(/(\r?\n)\r?\n$/, '$1') } : result;
}

/** Changes what is written beside `then`. A hold follows the new bounds. */
export function withRuleSettings(given: Files, rule: Rule, settings: Params): Required<Edited> {
  const patch = difference({ ...rule.settings, [THEN]: 0 }, { ...settings, [THEN]: 0 });
  if (!patch) return { files: given, at: rule.at };
  const keys = isBare(rule) ? nestingOf(rule) : undefined;
  const at = keys ? inside(rule.at, 0) : rule.at;
  let files = keys ? patchedAt(given, rule.at, new Nest(keys)) : given;
  const { actions } = ruleAt(files, at);
  const [before, after] = [lastingCondition(rule), lastingCondition({ ...rule, settings })];
  if (rule.hold !== undefined && !after) files = withHold(files, ruleAt(files, at), undefined);
  else if (rule.hold !== undefined) {
    const change = difference(heldActions(before!, 0, 0), heldActions(after!, 0, 0));
    if (change) files = patchedAt(files, actions.at, change);
  }
  return { files: patchedAt(files, at, patch), at };
}

/** An id made from a name, which no file has as a word. */
export function freeId(files: Files, name: string): string {
  const words = new Set([files.yaml, ...Object.values(files.files)].join('\n').match(/\w+/g));
  const letters = name
    .normalize('NFKD')
    .replace(/\p{M}|\$\{?\w+\}?/gu, '')
    .toLowerCase();
  // With a prefix it cannot be a word of C++ or the name of a component.
  const stem = ['the', ...(letters.match(/[a-z\d]+/g) ?? ['entry'])].join('_');
  let id = stem;
  for (let number = 2; words.has(id); number++) id = `${stem}_${number}`;
  return id;
}

export function withId(files: Files, at: At, name: string): { files: Files; id: string } {
  const id = freeId(files, name);
  return { files: patchedAt(files, at, { id }), id };
}

const FILLER = 'wirebench_filler';

/** Adds the rule's steps, with their comments, to the branch that has the filler. */
function withBodyCopied(filled: Files, original: Files, { body }: Rule): Files {
  const branch = { ...body, at: outside(markedStep(filled, FILLER).at), form: 'list' as const, steps: [] };
  if (isClosed(body)) return patchedAt(filled, branch.at, copyOf(original, body.at));
  if (body.steps.length === 0) return patchedAt(filled, branch.at, new Replace([]));
  const [first, ...rest] = body.steps.map(({ at }) => copyOf(original, at));
  return rest.reduce(
    (files, copy, index) => withCopyAdded(files, branch, index + 1, copy).files,
    patchedAt(filled, inside(branch.at, 0), first),
  );
}

/** Makes the rule wait until its trigger's state has lasted so long, or no longer. */
export function withHold(given: Files, rule: Rule, hold: string | undefined): Files {
  if (hold === rule.hold) return given;
  const { actions, owner } = rule;
  if (hold !== undefined && rule.hold !== undefined)
    return patchedAt(given, inside(actions.at, 0, 'wait_until', 'timeout'), hold);
  const filler = [{ [FILLER]: null }];
  if (hold === undefined) return withBodyCopied(patchedAt(given, actions.at, new Replace(filler)), given, rule);

  const { files, id } = owner.id
    ? { files: given, id: owner.id }
    : withId(given, owner.at, owner.name ?? owner.section);
  const condition = lastingCondition({ ...rule, owner: { ...owner, id } });
  if (!condition) throw badRequest('This trigger is a moment, not a state that could last.');
  return withBodyCopied(patchedAt(files, actions.at, new Replace(heldActions(condition, hold, filler))), given, rule);
}

/** Starts the same actions on something else. A hold is kept if the new trigger can have one. */
export function withTriggerChanged(
  given: Files,
  rule: Rule,
  wanted: NewRule,
  isGenerated?: (section: string) => boolean,
): Required<Edited> {
  const OLD = 'wirebench_old';
  const added = withRuleAdded(patchedAt(given, rule.actions.at, new Replace([{ [OLD]: null }])), wanted);
  const { actions } = ruleAt(added.files, added.at);
  if (actions.steps.length > 0) throw badRequest(`"${wanted.trigger}" takes one rule, and has it already.`);
  const both = withStepAdded(added.files, actions, 0, { [FILLER]: null }).files;
  const ruleWith = (files: Files, name: string) => findRules(files).find(({ body }) => body.steps[0]?.name === name)!;
  const filled = withRuleRemoved(both, ruleWith(both, OLD), isGenerated);
  const { at } = ruleWith(filled, FILLER);
  const files = withBodyCopied(filled, given, rule);
  const moved = ruleAt(files, at);
  return { files: lastingCondition(moved) ? withHold(files, moved, rule.hold) : files, at };
}
