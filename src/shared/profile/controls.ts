import { z } from 'zod';
import { validate } from '../api/validation';
import { utf8Length } from '../definitions/param-kinds';
import type { ActionControl, SubsystemAction } from '../definitions/subsystem';
import { SECRET_MASK } from '../entities/entity';
import { valueOfText } from '../links/payload';
import { isPlainObject } from '../values';
import { argumentsSchema } from './action-arguments';
import { MOMENT_EXAMPLES, momentSchema } from './moment';

interface Rules<Control> {
  /** Turns a caller's value into the payload. */
  schema(control: Control): z.ZodType;
  /** The values that it takes, in words. */
  takes(control: Control): string;
  /** What is sent when the caller gives no value. */
  resting?(control: Control): unknown;
  /** The state of a virtual device after a payload, or nothing for one that ESPHome would ignore. */
  next?(control: Control, payload: string, state?: string): string | undefined;
}

const level = z.number().min(0).max(255);
export const optionLike = (options: string[], word: string) =>
  options.find((option) => option === word) ?? options.find((option) => option.toLowerCase() === word.toLowerCase());

export const RESTING_LIGHT = { state: 'OFF', brightness: 255, color: { r: 255, g: 255, b: 255 }, effect: 'None' };

const RULES: { [Kind in ActionControl['kind']]: Rules<Extract<ActionControl, { kind: Kind }>> } = {
  button: { schema: () => z.unknown(), takes: () => 'no value' },
  switch: {
    schema({ on, off }) {
      const words = on === 'ON' ? [on, off, 'TOGGLE'] : [on, off];
      return z.union([z.boolean().transform((isOn) => (isOn ? on : off)), z.enum(words)], {
        error: `Must be true, false or one of ${words.join(', ')}`,
      });
    },
    takes: ({ on, off }) => `${on}|${off}`,
    resting: ({ on }) => on,
    next: ({ on, off }, payload, state) =>
      payload.toUpperCase() === 'TOGGLE' ? (state === on ? off : on) : optionLike([on, off], payload),
  },
  slider: {
    schema({ min, max }) {
      const error = `Must be a number from ${min} to ${max}`;
      const numeric = z.union([z.number(), z.string().regex(/\d/).transform(Number)], { error });
      return numeric.pipe(z.number({ error }).min(min, error).max(max, error));
    },
    takes: ({ min, max, unit }) => `${min} to ${max} ${unit ?? ''}`.trim(),
    resting: ({ min, max }) => String(Math.max(min, Math.min(max, 0))),
    next({ min, max }, payload) {
      const value = Number.parseFloat(payload);
      return value >= min && value <= max ? String(value) : undefined;
    },
  },
  select: {
    schema: ({ options }) => z.enum(options),
    takes: ({ options }) => options.join('|'),
    resting: ({ options }) => options[0],
    next: ({ options }, payload) => optionLike(options, payload),
  },
  text: {
    schema: ({ minLength, maxLength }) =>
      z.string().refine((text) => utf8Length(text) >= minLength && utf8Length(text) <= maxLength, {
        error: `Must be ${minLength} to ${maxLength} characters. One with an accent counts as two`,
      }),
    takes: ({ minLength, maxLength }) => `text of ${minLength} to ${maxLength} characters`,
    next: ({ minLength, maxLength }, payload) =>
      utf8Length(payload) >= minLength && utf8Length(payload) <= maxLength ? payload : undefined,
  },
  moment: {
    schema: ({ parts }) => momentSchema(parts),
    takes: ({ parts }) => `such as ${MOMENT_EXAMPLES[parts]}`,
    next({ parts }, payload) {
      const { data } = momentSchema(parts).safeParse(valueOfText(payload));
      return data && JSON.stringify(data);
    },
  },
  code: {
    schema: ({ command }) =>
      z
        .string({ error: 'Must be the code, as text' })
        .max(100)
        .transform((code) => (code ? { state: command, code } : command)),
    takes: ({ required }) => (required ? 'the code' : 'no value'),
    resting: ({ command }) => command,
  },
  arguments: {
    schema: ({ fields }) => argumentsSchema(fields),
    takes: ({ fields }) => `{${fields.map(({ name, type }) => `${name}: ${type}`).join(', ')}}`,
  },
  light: {
    schema: ({ effects, mireds: [coldest, warmest] = [0, 65_535] }) =>
      z.looseObject({
        state: z.enum(['ON', 'OFF', 'TOGGLE']).optional(),
        brightness: level.optional(),
        color: z.object({ r: level, g: level, b: level, c: level, w: level }).partial().loose().optional(),
        color_temp: z.int().min(coldest).max(warmest).optional(),
        effect: z.enum(['None', ...effects]).optional(),
      }),
    takes: ({ effects, channels = ['brightness', 'colour'], mireds }) => {
      const keys = [
        'state ON|OFF',
        channels.includes('brightness') && 'brightness 0 to 255',
        channels.includes('colour') && `color {r, g, b${channels.includes('white') ? ', w' : ''}}`,
        mireds && `color_temp ${mireds.join(' to ')} mireds`,
        effects.length > 0 && `effect ${['None', ...effects].join('|')}`,
      ];
      return `{${keys.filter(Boolean).join(', ')}}`;
    },
    resting: () => ({ state: 'ON' }),
    next(_control, payload, state = '{}') {
      const change = valueOfText(payload);
      if (!isPlainObject(change)) return undefined;
      const light = JSON.parse(state) as Record<string, unknown>;
      for (const key of ['brightness', 'color_temp', 'effect']) light[key] = change[key] ?? light[key];
      if (isPlainObject(change.color)) light.color = { ...(light.color as object), ...change.color };
      if (change.state === 'TOGGLE') light.state = light.state === 'ON' ? 'OFF' : 'ON';
      else if (change.state === 'ON' || change.state === 'OFF') light.state = change.state;
      if (light.state === 'OFF' && light.effect) light.effect = 'None';
      return JSON.stringify(light);
    },
  },
};

const rulesOf = (control: ActionControl) => RULES[control.kind] as Rules<ActionControl>;

export const valuesTakenBy = (control: ActionControl) => rulesOf(control).takes(control);
export const restingValueOf = (control: ActionControl) => rulesOf(control).resting?.(control) ?? '';
export const stateAfter = (control: ActionControl, payload: string, state?: string) =>
  rulesOf(control).next?.(control, payload, state);

/** The text to publish for an action: the caller's value if it suits the control, else the action's own. */
export function payloadOf({ control, payload }: SubsystemAction, given: unknown): string {
  // An empty text or date is never what a call with no value means.
  const needsValue = control.kind === 'text' || control.kind === 'moment' || control.kind === 'arguments';
  const value =
    given === undefined && !needsValue
      ? payload.value
      : validate(z.object({ value: rulesOf(control).schema(control) }), { value: given }).value;
  return typeof value === 'string' ? value : JSON.stringify(value ?? '');
}

/** A payload as events and pages may show it. */
export function shownPayloadOf({ control }: SubsystemAction, payload: string): string {
  if (control.kind === 'code') return control.command;
  return control.kind === 'text' && control.secret ? SECRET_MASK : payload;
}
