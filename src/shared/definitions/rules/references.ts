import { PART_ID_PREFIX } from '../part-builder';
import { isRecord } from '../yaml/reading';
import { Tagged } from '../yaml/writing';
import { settingsOf } from './find-rules';
import type { Step } from './rule';

export const isPartId = (id: unknown) => typeof id === 'string' && id.startsWith(PART_ID_PREFIX);

const codeIn = (value: unknown): string[] =>
  value instanceof Tagged
    ? [value.tag === '!lambda' ? value.text : '']
    : Object.values(typeof value === 'object' ? (value ?? {}) : {}).flatMap(codeIn);

/** Steps of these kinds take an id as their whole value. */
const NAMES_AN_ID = /^(script|component|output|switch|light|fan|button|cover|valve|lock|binary_sensor)\.\w+$/;

/** The ids that a step is sure to need. It does without the catalogue, which checks must not load at start-up. */
export function referencesIn(step: Step): unknown[] {
  const settings = settingsOf(step);
  const code = step.name === 'lambda' && typeof settings === 'string' ? [settings] : codeIn(settings);
  const withoutRemarks = code.join('\n').replace(/\/\/.*|\/\*[^]*?\*\/|"(?:\\.|[^"\\])*"/g, '');
  const inCode = [...withoutRemarks.matchAll(/(?<![\w.>])id\(\s*(\w+)\s*\)/g)].map(([, id]) => id);
  const isId =
    NAMES_AN_ID.test(step.name) || (step.name.includes('.') && isPartId(settings) && step.name !== 'logger.log');
  return [isRecord(settings) ? step.name && settings.id : isId ? settings : undefined, ...inCode];
}
