import { z } from 'zod';
import { describeFreePins, describeParts, describeProblem } from '@shared/assistant/describe-design';
import { componentOf, ownComponents, paramsOf } from '@shared/definitions/catalogue';
import { checkDesign } from '@shared/definitions/checks/check-design';
import type { Design } from '@shared/definitions/design';
import { withPartAdded } from '@shared/definitions/editing';
import { freeName, nameOf, slugOf, type Part } from '@shared/definitions/part';
import { canEdit, rewired, wired, withParams } from '@shared/definitions/wiring';
import { deviceDefinition, MAX_PARTS, partSchema } from '@shared/entities/device-definition';
import { badRequest, notFound } from '@shared/api/errors';
import { validate } from '@shared/api/validation';
import { isSecretParam } from '@shared/secrets/design-secrets';
import { designFor } from '../look-up';
import { definePlanner, diffOf } from './plan';
import { refusalsOf } from '@shared/definitions/checks/esphome-checks';
import { defaultNameOf, withPartCompleted } from '@shared/definitions/esphome/completing';

const params = z.record(z.string(), z.unknown());
const input = z.object({
  definition: z.string().optional().describe('By default the one in the editor'),
  add: z
    .array(z.object({ type: z.string(), name: z.string().optional(), params: params.optional() }))
    .max(50)
    .optional(),
  change: z
    .array(z.object({ name: z.string(), params }))
    .max(50)
    .optional(),
  remove: z.array(z.string()).max(50).optional().describe('Names of parts'),
});

function indexOf({ parts }: Design, name: string): number {
  const exact = parts.findIndex((part) => nameOf(part) === name);
  const index = exact >= 0 ? exact : parts.findIndex((part) => slugOf(part) === slugOf({ type: '', name }));
  if (index < 0) throw notFound(`There is no part "${name}". There are: ${parts.map(nameOf).join(', ')}`);
  return index;
}

/** The given parameters as the editor would store them, such as a pin as its number. */
function checked(design: Design, part: Part, given: Part['params']): Part['params'] {
  const secret = Object.keys(given).find((param) => isSecretParam(part, param));
  if (secret) throw badRequest(`Leave out "${secret}". The user enters secrets in the editor`);
  const cleared = Object.fromEntries(Object.entries(given).map(([param, value]) => [param, value ?? undefined]));
  const changed = validate(partSchema, withParams(part, cleared));
  const [refusal] = refusalsOf(design, changed);
  if (refusal) throw badRequest(`${refusal.path.at(-1)}: ${refusal.message}`);
  const parsed = paramsOf(changed, design.chip);
  return Object.fromEntries(
    Object.keys(given).map((param) => [param, cleared[param] === undefined ? undefined : parsed[param]]),
  );
}

function withAdded(
  design: Design,
  { type, name, params: given = {} }: NonNullable<z.output<typeof input>['add']>[number],
): Part[] {
  if (design.parts.length >= MAX_PARTS) throw badRequest(`A definition has at most ${MAX_PARTS} parts`);
  const blank = { type, ...(name && { name }), params: {} };
  const part = withParams(blank, checked(design, blank, given));
  const { pins, single, label, esphome } = componentOf(part);
  if (single && design.parts.some((other) => other.type === type))
    throw badRequest(`There is a ${label} part already. Change that one`);
  if (!Object.keys(pins).some((pin) => pin in part.params)) return withPartAdded(design, part);
  // A pin that was asked for is kept, to be checked as it is: only the others are picked.
  const named = { ...part, name: freeName(name ?? defaultNameOf(type), type, design.parts) };
  if (esphome) return withPartCompleted({ ...design, parts: [...design.parts, named] }, design.parts.length);
  const unnamed = Object.keys(pins).filter((pin) => !pins[pin]!.optional && !(pin in part.params));
  return [...design.parts, wired(design, named, unnamed, { ownBus: true })];
}

function withChanged(design: Design, name: string, given: Part['params']): Part[] {
  const index = indexOf(design, name);
  const part = design.parts[index]!;
  let { parts } = design;
  for (const [param, value] of Object.entries(checked(design, part, given))) {
    if (!canEdit(design, part, param))
      throw badRequest(`"${param}" of ${name} can be changed only in the imported file`);
    if (value === paramsOf(parts[index]!, design.chip)[param]) continue;
    parts = componentOf(part).pins[param]
      ? rewired({ ...design, parts }, index, param, value as number | undefined)
      : parts.with(index, withParams(parts[index]!, { [param]: value }));
  }
  return parts;
}

/** What the editor's checks find afterwards that they did not before. */
function newProblems(before: Design, after: Design) {
  const known = new Set(checkDesign(before).map((problem) => describeProblem(before, problem)));
  return checkDesign(after)
    .map((problem) => ({ ...problem, text: describeProblem(after, problem) }))
    .filter(({ text, acknowledged }) => !acknowledged && !known.has(text));
}

export const partsPlanner = definePlanner({
  kind: 'parts',
  name: 'propose_parts',
  description:
    'Proposes to add, rewire, adjust or remove parts of a device definition. Pins are GPIO numbers in params; leave ' +
    `them out to get good free ones. Example: {"add":[{"type":"dht","params":{"model":"DHT22"}}]}. Types: ${ownComponents.map(({ type }) => type).join(', ')}, and all of ESPHome's, such as sensor.sht4x with its keys as params: read_component finds them.`,
  input,
  // Apart, both would pick the same free pin.
  join(earlier, later) {
    if (earlier.definition !== later.definition) return undefined;
    return {
      definition: later.definition,
      add: [...(earlier.add ?? []), ...(later.add ?? [])],
      change: [...(earlier.change ?? []), ...(later.change ?? [])],
      remove: [...new Set([...(earlier.remove ?? []), ...(later.remove ?? [])])],
    };
  },
  plan({ definition: name, add = [], change = [], remove = [] }, scope) {
    const { design: before, definition, stored } = designFor(scope, name);
    let after = before;
    const isThere = ({ name: part }: { name: string }) => before.parts.some((each) => nameOf(each) === part);
    for (const part of remove) after = { ...after, parts: after.parts.toSpliced(indexOf(after, part), 1) };
    // Parts that are there move first, so that new ones get the pins which that frees, and not those that it takes.
    for (const part of change.filter(isThere)) after = { ...after, parts: withChanged(after, part.name, part.params) };
    const firstAdded = after.parts.length;
    for (const part of add) after = { ...after, parts: withAdded(after, part) };
    for (const part of change.filter((each) => !isThere(each)))
      after = { ...after, parts: withChanged(after, part.name, part.params) };

    const { parts } = after;
    const config = { ...definition.config, components: parts };
    validate(deviceDefinition.schema, { ...definition, config });
    const problems = newProblems(before, after);
    const errors = problems.filter(({ severity }) => severity === 'error');
    if (errors.length > 0) throw badRequest([...errors.map(({ text }) => text), describeFreePins(before)].join('\n'));

    const steps = Object.entries({
      add: parts.slice(firstAdded).map(nameOf),
      change: [...new Set(change.map((part) => part.name))],
      remove,
    }).flatMap(([verb, names]) => (names.length > 0 ? `${verb} ${names.join(', ')}` : []));
    return {
      title: `Definition ${before.name}: ${steps.join('; ')}`,
      target: before.name,
      diff: partsDiff(before, after),
      warnings: problems.map(({ text }) => text),
      effect: stored ? 'Saves the definition.' : 'Changes the draft in the editor, unsaved.',
      async carryOut() {
        if (!stored) return { message: 'Applied to the draft', change: { parts } };
        const save = (fields: object) => scope.definitions.definitions.update(stored.id, fields, scope.actor);
        const { _revision } = await save({ config, _revision: stored._revision });
        return {
          message: 'Saved',
          link: `/admin/deviceDefinitions?design=${encodeURIComponent(stored.id)}`,
          // Saving an imported definition writes its parts into its YAML, so that goes back too.
          undo: () => save({ config: stored.config ?? null, yaml: stored.yaml ?? null, _revision }),
        };
      },
    };
  },
});

/** Part by part, so that each changed line stands under the name of its own part. */
function partsDiff(before: Design, after: Design) {
  const byName = (design: Design) =>
    new Map(design.parts.map((part) => [nameOf(part), describeParts({ ...design, parts: [part] })]));
  const [was, now] = [byName(before), byName(after)];
  return [...new Set([...was.keys(), ...now.keys()])].flatMap((name) =>
    diffOf(was.get(name) ?? '', now.get(name) ?? '', 100),
  );
}
