import { COLLECTION_STYLE, type Node } from 'js-yaml';
import { badRequest } from '../../api/errors';
import { Places, type Files } from '../import/places';
import { ListPatch, Nest, REMOVE, Replace, Written } from '../yaml/patching';
import { Ranges } from '../yaml/ranges';
import { childrenOf, expanded, nodeAt, readYaml, type YamlFile } from '../yaml/reading';
import { writeNode } from '../yaml/writing';
import { findRules, settingsOf } from './find-rules';
import {
  branchesIn,
  inside,
  isClosed,
  isSamePlace,
  isWithin,
  outside,
  stepsIn,
  type At,
  type Branch,
  type Step,
} from './rule';
import { difference } from '../yaml/difference';

/** The files after an edit, and where what it made now is. */
export interface Edited {
  files: Files;
  at?: At;
}

export const patchedAt = (files: Files, at: At, patch: unknown) => new Places(files).edited([[at, patch]]);

/** `step` is as YAML has it, such as `{delay: '1s'}`. */
export function withStepAdded(files: Files, branch: Branch, index: number, step: unknown): Required<Edited> {
  if (isClosed(branch)) throw badRequest('These steps come from another file, so none can be put beside them.');
  const listed = branch.form === 'lone' ? patchedAt(files, branch.at, new Nest([0])) : files;
  const patch =
    branch.form === 'absent'
      ? new Replace([step])
      : index < branch.steps.length
        ? new ListPatch(undefined, [], new Map([[index, [step]]]))
        : [step];
  return { files: patchedAt(listed, branch.at, patch), at: inside(branch.at, index) };
}

function branchOf(files: Files, { at }: Step): Branch {
  const branches = findRules(files).flatMap(({ actions }) => branchesIn(actions));
  return branches.find(({ steps }) => steps.some((step) => isSamePlace(step.at, at)))!;
}

export function withStepRemoved(files: Files, step: Step): Files {
  const { at, key, steps } = branchOf(files, step);
  if (steps.length > 1) return patchedAt(files, step.at, REMOVE);
  const hasThen = key === 'else' && nodeAt(new Places(files).fileAt(at.path), [...outside(at).keys, 'then']);
  return patchedAt(files, at, hasThen ? REMOVE : new Replace([]));
}

/** Changes all but its branches. */
export function withStepSettings(files: Files, step: Step, settings: unknown): Files {
  const [at, before] = [inside(step.at, step.name), settingsOf(step)];
  const isBare = nodeAt(new Places(files).fileAt(at.path), step.at.keys)?.kind === 'scalar';
  if (isBare) return patchedAt(files, step.at, new Replace({ [step.name]: settings ?? null }));
  if (step.branches.length === 0) {
    const patch = difference(before, settings ?? null);
    return patch ? patchedAt(files, at, patch) : files;
  }
  // With a key of its own the mapping never looks empty, so it is not replaced, branches and all.
  const patch = difference({ ...(before as object), '': 0 }, { ...(settings as object), '': 0 });
  const isShort = step.branches[0]!.key === '';
  return patch ? patchedAt(isShort ? patchedAt(files, at, new Nest(['condition'])) : files, at, patch) : files;
}

const hasAnchors = (node: Node): boolean => node.anchor !== undefined || childrenOf(node).some(hasAnchors);

/** A step with its own text and comments, where that text means the same wherever it is put. */
export const copyOf = (files: Files, { path, keys }: At) => copyIn(new Places(files).fileAt(path), keys);

function copyIn(file: YamlFile, keys: At['keys']): Written {
  const written = nodeAt(file, keys)!;
  const node = expanded(file, written);
  const isBlock = written.kind === 'mapping' && written.style === COLLECTION_STYLE.BLOCK && !written.tagged;
  // The empty lines at the end of a `|+` text lie past the end of its range.
  const text = isBlock && !hasAnchors(written) ? new Ranges(file).textOf(written) : undefined;
  return new Written(node, text && !/[|>]\d?\+/.test(text) ? text : undefined);
}

export const yamlOf = ({ node, text }: Written) => text ?? writeNode(node).trimEnd();

/** Puts typed YAML in a step's place. */
export function withStepText(files: Files, step: Step, text: string): Files {
  const file = readYaml(text, { isFragment: true });
  const written = file.fragment ?? file.root;
  if (!file.events.has(written)) throw badRequest('Type one action or condition, or remove this one.');
  if (written.kind === 'sequence' && typeof step.at.keys.at(-1) === 'number')
    throw badRequest('Type one action or condition, without a dash before it.');
  return patchedAt(files, step.at, copyIn(file, []));
}

const [HOLE, GAP] = ['wirebench_hole', 'wirebench_gap'];

/** Each edit moves the places of others, so a place that is needed later is marked with a step of this name. */
export const markedStep = (files: Files, name: string) =>
  findRules(files)
    .flatMap(({ actions }) => stepsIn(actions))
    .find((step) => step.name === name)!;

export function withCopyAdded(files: Files, branch: Branch, index: number, copy: Written): Required<Edited> {
  const { files: opened, at } = withStepAdded(files, branch, index, { [GAP]: null });
  return { files: patchedAt(opened, at, copy), at };
}

export const canMove = (step: Step, to: Branch) =>
  step.kind === to.kind && !isWithin(to.at, inside(step.at, step.name)) && !isClosed(to);

/** `index` is among the branch's steps as they are before the move. */
export function withStepMoved(files: Files, step: Step, to: Branch, index: number): Edited {
  const copy = copyOf(files, step.at);
  const lifted = patchedAt(files, step.at, new Replace({ [HOLE]: null }));
  const opened = withStepAdded(lifted, to, index, { [GAP]: null }).files;
  const closed = withStepRemoved(opened, markedStep(opened, HOLE));
  const { at } = markedStep(closed, GAP);
  return { files: patchedAt(closed, at, copy), at };
}
