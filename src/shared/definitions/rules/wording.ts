import { capitalise } from '../../text/capitalise';
import { assemblyOf } from '../assemble';
import type { Design } from '../design';
import { Places } from '../import/places';
import { nameOf } from '../part';
import { idOf } from '../part-builder';
import { isRecord } from '../yaml/reading';
import { Tagged } from '../yaml/writing';
import { entriesInFiles, isTrigger, settingsOf } from './find-rules';
import type { Branch, Owner, Rule, Step } from './rule';
import { rulesOf } from './source';

/** What its author calls the thing with this id, or with these words in its YAML. */
export interface Names {
  of(id: string): string | undefined;
  filled(text: string): string;
}

const known = new WeakMap<Design, Names>();

export function namesIn(design: Design): Names {
  if (known.has(design)) return known.get(design)!;
  const places = new Places(rulesOf(design).files);
  const filled = (value: string) => String(places.meaningOf({ value, vars: {} }));
  const names = new Map<string, string>();
  function visit(value: unknown): void {
    if (!isRecord(value)) return;
    const id = typeof value.id === 'string' ? filled(value.id) : undefined;
    if (id && typeof value.name === 'string' && value.name !== 'None') names.set(id, filled(value.name));
    else if (id && !names.has(id)) names.set(id, id);
    for (const [key, inner] of Object.entries(value)) if (!isTrigger(key, inner)) visit(inner);
  }
  const { claims, sections } = assemblyOf(design);
  for (const { part, key } of claims.filter(({ kind, part: { origin } }) => kind === 'entity' && !origin))
    names.set(key, nameOf(part) + wordsOf(key.slice(idOf(part).length)));
  for (const entry of [...Object.values(sections).flat(), ...entriesInFiles(places).map(({ place }) => place.value)])
    visit(entry);
  return known.set(design, { of: (id) => names.get(filled(id)), filled }).get(design)!;
}

export const wordsOf = (key: string) => key.replace(/[._]/g, ' ');

/** Where ESPHome's key would mislead. Any other is read out as it is. */
const TRIGGER_WORDS = new Map([
  ['on_press', 'turns on'],
  ['button on_press', 'is pressed'],
  ['on_release', 'turns off'],
  ['on_turn_on', 'turns on'],
  ['on_turn_off', 'turns off'],
  ['on_state', 'changes'],
  ['on_click', 'is clicked'],
  ['on_double_click', 'is double-clicked'],
  ['on_multi_click', 'is clicked in a pattern'],
  ['on_value', 'has a new value'],
  ['on_raw_value', 'has a new value, before its filters'],
  ['on_value_range', 'goes above or below a value'],
  ['on_boot', 'starts'],
  ['on_shutdown', 'shuts down'],
  ['on_loop', 'runs its loop'],
  ['on_connect', 'connects'],
  ['on_disconnect', 'disconnects'],
  ['on_message', 'gets a message'],
  ['on_json_message', 'gets a JSON message'],
  ['on_time', 'reaches a time'],
  ['on_time_sync', 'is set'],
  ['set_action', 'is set'],
  ['actions', 'is called'],
  ['services', 'is called'],
]);
const SECTION_NAMES = new Map([
  ['esphome', 'the board'],
  ['wifi', 'Wi-Fi'],
  ['mqtt', 'MQTT'],
  ['api', 'the API'],
  ['time', 'the clock'],
]);

export function ownerName({ section, id, name, platform }: Omit<Owner, 'at' | 'isExtension'>, names: Names): string {
  if (SECTION_NAMES.has(section)) return SECTION_NAMES.get(section)!;
  if (name && name !== 'None') return names.filled(name);
  return id ? (names.of(id) ?? names.filled(id)) : wordsOf(`${platform ?? ''} ${section}`).trim();
}

/** Such as "float turns off". */
export function triggerText(owner: Omit<Owner, 'at' | 'isExtension'>, trigger: string, names: Names): string {
  const words = TRIGGER_WORDS.get(`${owner.section} ${trigger}`) ?? TRIGGER_WORDS.get(trigger);
  const told = /^(\w+)_action$/.exec(trigger)?.[1];
  const rest = words ? ` ${words}` : `: ${wordsOf(told ?? trigger.replace(/^on_/, ''))}${told ? ' is asked for' : ''}`;
  return ownerName(owner, names) + rest;
}

function valueText(value: unknown, names: Names): string {
  if (value instanceof Tagged) return value.tag === '!lambda' ? '{ code }' : `${value.tag} ${value.text}`;
  if (Array.isArray(value)) return value.map((item) => valueText(item, names)).join(', ');
  if (!isRecord(value)) return value == null ? '' : names.filled(String(value));
  const pairs = Object.entries(value).filter(([, inner]) => inner !== undefined);
  return pairs.map(([key, inner]) => `${wordsOf(key)} ${valueText(inner, names)}`.trim()).join(', ');
}

export interface Caption {
  title: string;
  detail: string;
}

export function ruleCaption({ owner, trigger, settings }: Rule, names: Names): Caption {
  const { id: _id, interval, above, below, ...rest } = settings;
  const caption = (title: string, shown: unknown) => ({ title, detail: valueText(shown, names) });
  if (!trigger && owner.section === 'script') return caption(`Script ${ownerName(owner, names)}`, rest);
  if (!trigger) return caption(interval ? `Every ${valueText(interval, names)}` : ownerName(owner, names), rest);
  const bounds = Object.entries({ above, below }).filter(([, bound]) => bound !== undefined);
  if (trigger !== 'on_value_range' || bounds.length === 0)
    return caption(`When ${triggerText(owner, trigger, names)}`, settings);
  const range = bounds.map(([side, bound]) => `${side} ${valueText(bound, names)}`).join(' and ');
  return caption(`When ${ownerName(owner, names)} goes ${range}`, rest);
}

/** The steps that are the language's own. */
const STEP_WORDS = new Map([
  ['delay', 'Wait'],
  ['lambda', 'Code'],
  ['and', 'All of'],
  ['all', 'All of'],
  ['or', 'Any of'],
  ['any', 'Any of'],
  ['xor', 'Exactly one of'],
  ['for', 'Has been true'],
  ['logger.log', 'Log'],
]);

/** Such as "pump: turn off", or without a target "Switch: turn off". */
export function stepTitle(name: string, target?: string): string {
  const [domain = '', ...verb] = name.split('.');
  if (STEP_WORDS.has(name) || verb.length === 0) return STEP_WORDS.get(name) ?? capitalise(wordsOf(name));
  return `${target ?? SECTION_NAMES.get(domain) ?? capitalise(wordsOf(domain))}: ${wordsOf(verb.join(' '))}`;
}

/** The C++ of a code node. */
export function lambdaOf({ name, value }: Step): string | undefined {
  if (name !== 'lambda') return undefined;
  return value instanceof Tagged && value.tag === '!lambda'
    ? value.text
    : typeof value === 'string'
      ? value
      : undefined;
}

export function stepCaption(step: Step, names: Names): Caption {
  if (!step.name) return { title: 'YAML', detail: valueText(step.value, names) };
  const settings = lambdaOf(step) === undefined ? settingsOf(step) : undefined;
  const { id, ...rest } = isRecord(settings) ? settings : { id: settings };
  const isNamed = typeof id === 'string' && step.name.includes('.') && !STEP_WORDS.has(step.name);
  const target = isNamed ? (names.of(id) ?? (isRecord(settings) ? id : undefined)) : undefined;
  return { title: stepTitle(step.name, target), detail: valueText(target ? rest : settings, names) };
}

export function branchLabel({ key, kind, steps }: Branch, step: Step): string {
  if (kind === 'action') return key === 'then' && step.name !== 'if' ? 'do' : wordsOf(key);
  if (step.kind === 'condition' && key === '') return 'these';
  return key === 'any' ? 'any of' : steps.length > 1 ? 'all of' : 'condition';
}
