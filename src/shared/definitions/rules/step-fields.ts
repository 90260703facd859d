import { entriesOfRegistry } from '../esphome/facts';
import { faultsIn, type Fault } from '../esphome/faults';
import { isAutomation, isMapping, type Field } from '../esphome/field';
import { settingsOf } from './find-rules';
import type { Step } from './rule';

const known = new WeakMap<Field, Field>();

/** What is left of a step or a trigger for its form, once the canvas has drawn the steps inside it. */
export function withoutBranches(field: Field): Field {
  if (!field.keys || known.has(field)) return known.get(field) ?? field;
  const keys = field.keys
    .filter((inner) => !isAutomation(inner))
    .sort((a, b) => Number(b.key === 'id') - Number(a.key === 'id'));
  const kept = (lists?: string[][]) =>
    lists?.filter((names) => names.every((name) => keys.some(({ key }) => key === name)));
  const group: Field = {
    ...field,
    kind: 'group',
    keys,
    someOf: kept(field.someOf),
    exactlyOne: kept(field.exactlyOne),
  };
  return known.set(field, group).get(field)!;
}

/** Nothing for an external component's step, or for YAML that is kept whole. */
export function stepField({ kind, name }: Step): Field | undefined {
  const field = entriesOfRegistry(kind).find(({ key }) => key === name);
  return field && withoutBranches(field);
}

/** The shortest way to write it: `switch.turn_on: pump`, and nothing at all for no settings. */
export function shortForm({ shorthand }: Field, value: unknown): unknown {
  if (!isMapping(value)) return value;
  const keys = Object.keys(value).filter((key) => value[key] !== undefined);
  const only = keys.length === 1 && keys[0] === shorthand ? value[shorthand!] : undefined;
  return keys.length === 0 ? null : only === undefined || isMapping(only) ? value : only;
}

/** The other way. */
export const longForm = ({ shorthand, keys }: Field, value: unknown) =>
  value == null ? keys && {} : shorthand && !isMapping(value) ? { [shorthand]: value } : value;

/** The first thing that is wrong with a step's or a trigger's settings, in words. */
export function settingsFault(field: Field | undefined, value: unknown): string | undefined {
  if (!field || isAutomation(field)) return undefined;
  if (value == null && field.kind === 'duration') return 'It needs a time';
  const isOurs = ({ message }: Fault) => !message.endsWith('belongs in the YAML');
  const fault = faultsIn(field, longForm(field, value)).find(isOurs);
  return fault && [fault.path.join(' ').replaceAll('_', ' '), fault.message].filter(Boolean).join(': ');
}

export const stepFault = (step: Step) => settingsFault(stepField(step), settingsOf(step));
