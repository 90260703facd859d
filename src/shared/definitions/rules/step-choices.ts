import type { Design } from '../design';
import { entriesOfRegistry, esphomeFacts, isA } from '../esphome/facts';
import { groupOf, type Field } from '../esphome/field';
import { surroundingsOf } from '../esphome/surroundings';
import type { Files } from '../import/places';
import { firstValue, type Choice } from './choices';
import { withId } from './edit-rules';
import { withStepAdded, type Edited } from './edit-steps';
import { THEN, type Branch, type StepKind } from './rule';
import { shortForm } from './step-fields';
import { targetsIn, type Target } from './targets';
import { namesIn, ownerName, stepTitle, wordsOf } from './wording';

export interface StepChoice extends Choice {
  field: Field;
  target?: Target;
}

const GROUPS = ['Parts', 'Wait, test and code', 'The board', 'Any component', 'With another part'];

/** The key that says what a step acts on. */
const subjectOf = (field: Field) =>
  groupOf(field, {}).keys?.find(
    ({ kind, key, required }) => kind === 'ref' && (key === 'id' || key === field.shorthand || required),
  );

/** The commonest first. */
const USUAL = ['turn_on', 'turn_off', 'toggle', 'is_on', 'is_off', 'in_range', 'set', 'delay', 'if', 'lambda'];
const rankOf = ({ key }: Field) => USUAL.indexOf(key.replace(/.*\./, '')) + 1 || USUAL.length + 1;

const SYNONYMS: Record<string, string> = { turn_on: 'start', turn_off: 'stop', in_range: 'above below', lambda: 'c++' };

/** All of ESPHome's actions or conditions: first as they fit each of the definition's parts, then the rest. */
export function stepChoices(design: Design, kind: StepKind): StepChoice[] {
  const [names, targets] = [namesIn(design), targetsIn(design)];
  const sections = new Set([
    ...surroundingsOf(design).types,
    ...targets.flatMap(({ section, platform }) => [section, `${section}.${platform}`]),
  ]);
  const choices = entriesOfRegistry(kind).flatMap((field): StepChoice[] => {
    const { key } = field;
    const [domain = ''] = key.split('.');
    const choice = { field, hint: key, words: SYNONYMS[key.replace(/.*\./, '')], title: stepTitle(key) };
    if (!key.includes('.')) return [{ ...choice, group: GROUPS[1]! }];
    const subject = subjectOf(field);
    // `sensor.template.publish` takes any sensor, but is there only with a template one.
    const platform = /^\w+\.\w+(?=\.)/.exec(key)?.[0] ?? '';
    const isLoaded = !esphomeFacts().components.has(platform) || sections.has(platform);
    const fitting = targets.filter((target) => isLoaded && subject && isA(target.class, subject.class));
    const named = fitting.filter(({ isSection, id, name }) => (id ?? name) && !(isSection && subject!.generated));
    if (named.length > 0)
      return named.map((target) => ({
        ...choice,
        target,
        group: GROUPS[domain === 'component' ? 3 : 0]!,
        title: stepTitle(key, ownerName(target, names)),
      }));
    const isThere = fitting.length > 0 || (isLoaded && sections.has(domain) && (!subject || subject.generated));
    return [
      isThere
        ? { ...choice, group: GROUPS[2]! }
        : { ...choice, group: GROUPS[4]!, words: `${choice.words ?? ''} ${wordsOf(domain)}` },
    ];
  });
  // Parts that can only be read, and so have rare actions alone, come after the others.
  const usual = new Set(choices.filter(({ field }) => rankOf(field) <= USUAL.length).map(({ target }) => target));
  const placeOf = (target?: Target) =>
    target ? targets.indexOf(target) + (usual.has(target) ? 0 : targets.length) : 0;
  const order = ({ group, target, field }: StepChoice) =>
    [GROUPS.indexOf(group), placeOf(target), group === GROUPS[4] ? 0 : rankOf(field)] as const;
  return choices
    .map((choice) => ({ choice, at: order(choice) }))
    .sort((a, b) => a.at[0] - b.at[0] || a.at[1] - b.at[1] || a.at[2] - b.at[2])
    .map(({ choice }) => choice);
}

/** The steps of the language start with room for those inside them. */
const FIRST_VALUES: Record<string, unknown> = {
  'action if': { condition: [], [THEN]: [] },
  'action wait_until': { condition: [] },
  'action repeat': { count: 2, [THEN]: [] },
  'action lambda': '// C++',
  'condition lambda': 'return true;',
};

/** Adds the chosen step. What it acts on is given an id if it has none. */
export function withChoiceAdded(
  given: Files,
  design: Design,
  branch: Branch,
  index: number,
  { field, target }: StepChoice,
): Required<Edited> {
  const { files, id } =
    target && !target.id ? withId(given, target.at!, target.name!) : { files: given, id: target?.id };
  const idOfClass = (wanted?: string) => targetsIn(design).find((each) => each.id && isA(each.class, wanted))?.id;
  const first = FIRST_VALUES[`${branch.kind} ${field.key}`] ?? firstValue(groupOf(field, {}), idOfClass) ?? null;
  const subject = id && { [subjectOf(field)!.key]: id };
  const value = subject ? { ...subject, ...(first as object), ...subject } : first;
  return withStepAdded(files, branch, index, { [field.key]: shortForm(field, value) });
}
