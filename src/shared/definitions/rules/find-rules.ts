import { Places, type Files } from '../import/places';
import type { Params } from '../part';
import { isRecord } from '../yaml/reading';
import { Tagged } from '../yaml/writing';
import { holdIn } from './hold';
import { inside, THEN, type At, type Branch, type Owner, type Rule, type Step, type StepKind } from './rule';

/** Sections in which each entry is an automation. */
export const AUTOMATION_SECTIONS = ['script', 'interval'];

const TRIGGER_KEY = /^(on_\w+|\w+_action|\w+_mode|preset_change|sequence)$/;
const CONDITION_KEYS = ['condition', 'all', 'any'];
const GROUPS = ['and', 'or', 'xor', 'not', 'all', 'any'];

/** The keys with steps under them, for the steps that are the language's own. The first is never left out. */
const BRANCH_KEYS = new Map([
  ['action if', ['condition', THEN, 'else']],
  ['action while', ['condition', THEN]],
  ['action repeat', [THEN]],
  ['action wait_until', ['condition']],
  ['condition for', ['condition']],
]);

const itemsOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : [value]);
const hasThen = (value: unknown): value is Params => isRecord(value) && THEN in value;
const isInclude = (value: unknown) => value instanceof Tagged && value.tag === '!include';
const looksLikeStep = (value: unknown) =>
  isRecord(value) && /^(\w+\.[\w.]+|delay|lambda|if|while|repeat|wait_until)$/.test(Object.keys(value).join());

/** Told by its shape as well as its key, so that the triggers of external components are found too. */
export function isTrigger(key: string, value: unknown): boolean {
  const items = itemsOf(value);
  if (items.some(hasThen)) return true;
  if (!TRIGGER_KEY.test(key)) return false;
  if (/^on_|_action$/.test(key)) return Array.isArray(value) || isRecord(value) || isInclude(value);
  return items.length > 0 && items.every(looksLikeStep);
}

function readBranch(at: At, value: unknown, kind: StepKind, key: string): Branch {
  if (value == null || (isRecord(value) && Object.keys(value).length === 0))
    return { at, kind, key, form: 'absent', steps: [] };
  if (!Array.isArray(value)) return { at, kind, key, form: 'lone', steps: [readStep(at, value, kind)] };
  return { at, kind, key, form: 'list', steps: value.map((item, index) => readStep(inside(at, index), item, kind)) };
}

function readStep(at: At, written: unknown, kind: StepKind): Step {
  const pairs =
    typeof written === 'string' ? [[written, null] as const] : Object.entries(isRecord(written) ? written : {});
  const [name = '', value] = pairs[0] ?? [];
  const isBare = typeof written === 'string';
  const hasBranches = BRANCH_KEYS.has(`${kind} ${name}`) || (kind === 'condition' && GROUPS.includes(name));
  const isUnderstood = pairs.length === 1 && /^\w[\w.]*$/.test(name) && !(hasBranches && isBare);
  const branches = isUnderstood ? branchesOf(inside(at, name), name, value, kind) : undefined;
  return branches ? { at, kind, name, value, branches } : { at, kind, name: '', value: written, branches: [] };
}

/** Nothing, if the value is not what the step takes. */
function branchesOf(at: At, name: string, value: unknown, kind: StepKind): Branch[] | undefined {
  const isShortWait = name === 'wait_until' && !(isRecord(value) && ('condition' in value || 'timeout' in value));
  if (kind === 'condition' ? GROUPS.includes(name) : isShortWait) return [readBranch(at, value, 'condition', '')];
  const keys = BRANCH_KEYS.get(`${kind} ${name}`);
  if (!isRecord(value)) return keys ? undefined : [];
  if (keys) {
    if ('<<' in value) return undefined;
    return keys.map((usual) => {
      const key = usual === 'condition' ? (CONDITION_KEYS.find((each) => each in value) ?? usual) : usual;
      return readBranch(inside(at, key), value[key], usual === 'condition' ? 'condition' : 'action', key);
    });
  }
  // Such as the `on_response` of a request.
  return Object.entries(value)
    .filter(([key, inner]) => key.startsWith('on_') && isTrigger(key, inner))
    .flatMap(([key, inner]) => automationsAt(inside(at, key), inner).map(({ actions }) => ({ ...actions, key })));
}

/** A trigger takes actions, one automation, or a list of automations. */
function automationsAt(at: At, value: unknown): Pick<Rule, 'at' | 'settings' | 'actions'>[] {
  if (Array.isArray(value) && value.some(hasThen))
    return value.flatMap((item, index) => automationsAt(inside(at, index), item));
  if (!hasThen(value)) return [{ at, settings: {}, actions: readBranch(at, value, 'action', THEN) }];
  const { [THEN]: actions, ...settings } = value;
  return [{ at, settings, actions: readBranch(inside(at, THEN), actions, 'action', THEN) }];
}

const textOf = (value: unknown) =>
  value instanceof Tagged ? value.text : ['string', 'number'].includes(typeof value) ? String(value) : undefined;

function ownerAt(at: At, entry: Params, outer: Pick<Owner, 'section'> & Partial<Owner>): Owner {
  const [id, name, platform] = [entry.id, entry.name, entry.platform].map(textOf);
  const isOwn = id !== undefined || name !== undefined || !outer.at;
  const isExtension = entry.id instanceof Tagged || (!outer.at && !platform && id?.startsWith('part_') === true);
  return {
    ...outer,
    at,
    ...(isOwn && { id, name }),
    platform: platform ?? outer.platform,
    isExtension: isExtension || outer.isExtension === true,
  };
}

function rulesUnder(at: At, value: unknown, outer: Parameters<typeof ownerAt>[2]): Rule[] {
  if (Array.isArray(value)) return value.flatMap((item, index) => rulesUnder(inside(at, index), item, outer));
  if (!isRecord(value)) return [];
  const owner = ownerAt(at, value, outer);
  const rulesAt = (place: At, written: unknown, trigger: string) =>
    automationsAt(place, written).map((automation) => {
      const rule = { ...automation, owner, trigger, body: automation.actions };
      return { ...rule, ...holdIn(rule) };
    });
  if (!outer.at && AUTOMATION_SECTIONS.includes(owner.section)) return hasThen(value) ? rulesAt(at, value, '') : [];
  return Object.entries(value).flatMap(([key, inner]) =>
    isTrigger(key, inner) ? rulesAt(inside(at, key), inner, key) : rulesUnder(inside(at, key), inner, owner),
  );
}

/** The entries of every section that the firmware is made from, each once, wherever it is written. */
export function entriesInFiles(places: Places) {
  const sections = places.sections().filter((section) => !/^(\.|substitutions$|packages$)/.test(section));
  const entries = sections.flatMap((section) => places.entriesOf(section).map((place) => ({ section, place })));
  return [...new Map(entries.map((entry) => [JSON.stringify([entry.place.path, entry.place.keys]), entry])).values()];
}

/** The automations in a file and in those that it includes. It takes no knowledge of any component. */
export function findRules(files: Files): Rule[] {
  return entriesInFiles(new Places(files)).flatMap(({ section, place: { path, keys, value } }) =>
    rulesUnder({ path, keys }, value, { section }),
  );
}

/** What is written in a step apart from its branches. */
export function settingsOf({ value, branches, name }: Step): unknown {
  if (branches.some(({ key }) => key === '')) return name === 'wait_until' ? {} : undefined;
  if (!isRecord(value)) return value;
  return Object.fromEntries(Object.entries(value).filter(([key]) => branches.every((branch) => branch.key !== key)));
}
