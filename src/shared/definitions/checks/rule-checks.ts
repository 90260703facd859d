import { assemblyOf } from '../assemble';
import type { Design } from '../design';
import { Places } from '../import/places';
import { AUTOMATION_SECTIONS, entriesInFiles, isTrigger } from '../rules/find-rules';
import { isPartId, referencesIn } from '../rules/references';
import { stepsIn, THEN, type At } from '../rules/rule';
import { rulesOf } from '../rules/source';
import { isRecord } from '../yaml/reading';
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
  const { sections } = assemblyOf(design);
  return new Set([...written, ...idsIn(Object.values(sections))]);
}

/** Rules that name what is not there, as after a part was removed, and tests with nothing to test. */
export function checkRules(design: Design): Problem[] {
  const { files, rules } = rulesOf(design);
  if (rules.length === 0) return [];
  const places = new Places(files);
  const declared = declaredIds(design, places);
  // An included file or a substitution may declare any id, but hardly one of a part's.
  const isCertain =
    !/^(packages|<<):|!include/m.test(files.yaml) && ![...declared].some((id) => String(id).includes('$'));
  // ESPHome makes up ids such as `wifi_wificomponent_id`, which code may use.
  const isMissing = (id: unknown): id is string =>
    typeof id === 'string' &&
    /^\w+$/.test(id) &&
    !declared.has(id) &&
    (isPartId(id) ? !(design.imported && places.hasUnseenPackage) : isCertain && !/_id(_\d+)?$/.test(id));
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
