import { assemble, previewIdentity } from '../assemble';
import type { Design } from '../design';
import { missingFrom } from '../import/needs';
import { Places } from '../import/places';
import { PART_ID_PREFIX } from '../part-builder';
import { AUTOMATION_SECTIONS, entriesInFiles, isTrigger, settingsOf } from '../rules/find-rules';
import { stepsIn, THEN, type At, type Step } from '../rules/rule';
import { rulesOf } from '../rules/source';
import { isRecord } from '../yaml/reading';
import { Tagged } from '../yaml/writing';
import type { Problem } from './problem';

/** Whatever may declare an id. Too many only leave a mistake for ESPHome to find. */
function idsIn(value: unknown): unknown[] {
  if (Array.isArray(value)) return value.flatMap(idsIn);
  if (!isRecord(value)) return [];
  return Object.entries(value).flatMap(([key, inner]) =>
    /(^|_)id$/.test(key) ? [inner] : key === THEN || isTrigger(key, inner) ? [] : idsIn(inner),
  );
}

function declaredIds(design: Design, places: Places): Set<unknown> {
  const written = entriesInFiles(places).flatMap(({ section, place }) => {
    const { id, platform, ...rest } = isRecord(place.value) ? place.value : { id: undefined, platform: undefined };
    const onlyAdds = !platform && !AUTOMATION_SECTIONS.includes(section) && !design.imported && isPartId(id);
    return [...(onlyAdds ? [] : [id]), ...idsIn(rest)].map((value) => places.meaningOf({ ...place, value }));
  });
  const { sections } = assemble(design, previewIdentity(design.name)).assembly;
  return new Set([...written, ...idsIn(Object.values(sections))]);
}

const isPartId = (id: unknown) => typeof id === 'string' && id.startsWith(PART_ID_PREFIX);

const codeIn = (value: unknown): string[] =>
  value instanceof Tagged
    ? [value.tag === '!lambda' ? value.text : '']
    : Object.values(typeof value === 'object' ? (value ?? {}) : {}).flatMap(codeIn);

/** Steps of these kinds take an id as their whole value. */
const NAMES_AN_ID = /^(script|component|output|switch|light|fan|button|cover|valve|lock|binary_sensor)\.\w+$/;

/** The ids that a step is sure to need. */
function referencesIn(step: Step): unknown[] {
  const settings = settingsOf(step);
  const code = step.name === 'lambda' && typeof settings === 'string' ? [settings] : codeIn(settings);
  const withoutRemarks = code.join('\n').replace(/\/\/.*|\/\*[^]*?\*\/|"(?:\\.|[^"\\])*"/g, '');
  const inCode = [...withoutRemarks.matchAll(/(?<![\w.>])id\(\s*(\w+)\s*\)/g)].map(([, id]) => id);
  const isId =
    NAMES_AN_ID.test(step.name) || (step.name.includes('.') && isPartId(settings) && step.name !== 'logger.log');
  return [isRecord(settings) ? step.name && settings.id : isId ? settings : undefined, ...inCode];
}

/** Rules that name what is not there, as after a part was removed, and tests with nothing to test. */
export function checkRules(design: Design): Problem[] {
  const { files, rules } = rulesOf(design);
  if (rules.length === 0) return [];
  const places = new Places(files);
  const declared = declaredIds(design, places);
  const seesAll = !places.hasUnseenPackage && missingFrom(design).includes.length === 0;
  // An id that a substitution goes into may come out differently in each file that includes it.
  const isCertain = seesAll && ![...declared].some((id) => typeof id === 'string' && id.includes('$'));
  const isMissing = (id: unknown): id is string =>
    typeof id === 'string' &&
    /^\w+$/.test(id) &&
    !declared.has(id) &&
    (isCertain || (isPartId(id) && !design.imported));
  const problem = (rule: string, at: At, message: string): Problem => ({ rule, severity: 'error', message, at });
  const gone = (id: string) =>
    isPartId(id) ? `${id}, but no part has that id any more` : `"${id}", but nothing has that id`;

  return rules.flatMap(({ at, owner, body }) => {
    const isOrphan = owner.isExtension && isMissing(owner.id);
    const orphan = problem(
      'rule-lost-trigger',
      at,
      `A rule starts on ${gone(owner.id ?? '')}. Choose another trigger, or remove the rule.`,
    );
    const steps = stepsIn(body).flatMap((step) => [
      ...[...new Set(referencesIn(step).filter(isMissing))].map((id) =>
        problem('rule-unknown-id', step.at, `A rule's ${step.name} uses ${gone(id)}. Change that step, or remove it.`),
      ),
      ...step.branches
        .filter(({ kind, steps: inner }) => kind === 'condition' && inner.length === 0)
        .map(() => problem('rule-no-condition', step.at, `A rule's "${step.name}" has no condition yet. Add one.`)),
    ]);
    return isOrphan ? [orphan, ...steps] : steps;
  });
}
