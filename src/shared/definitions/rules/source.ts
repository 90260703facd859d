import type { Design } from '../design';
import { editedSource } from '../import/export';
import type { Files } from '../import/places';
import { findRules } from './find-rules';
import type { Rule } from './rule';

const known = new WeakMap<Design, { files: Files; rules: Rule[] }>();

/** The text that a definition's rules are kept in, and the rules in it. Those that parts generate are not among them. */
export function rulesOf(design: Design) {
  if (!known.has(design)) {
    const files = { yaml: design.imported ? editedSource(design) : design.yaml, files: design.files };
    known.set(design, { files, rules: findRules(files) });
  }
  return known.get(design)!;
}
