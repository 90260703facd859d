import { sameValue } from '../../values';
import { valueAt } from '../import/source';
import type { Params } from '../part';
import { THEN, type Rule } from './rule';

/*
 * ESPHome has no "for 5 s" on a trigger. So the rule waits until the state ends or the time is up, and goes on only if
 * the state is still there. A filter would do it too, but would delay the entity for everything else as well.
 */

type Triggered = Pick<Rule, 'owner' | 'trigger' | 'settings'>;

/** The condition that stays true for as long as what fired the trigger lasts, if there is one. */
export function lastingCondition({ owner: { section, id }, trigger, settings }: Triggered): Params | undefined {
  const isOn = trigger === 'on_press' || trigger === 'on_turn_on';
  const test = isOn ? 'is_on' : 'is_off';
  if (section !== 'button' && /^on_(press|release)$/.test(trigger) && section !== 'lvgl')
    return { [`binary_sensor.${test}`]: id };
  // Not a light, which still counts as off while it starts to fade in.
  if (['switch', 'fan'].includes(section) && /^on_turn_o(n|ff)$/.test(trigger)) return { [`${section}.${test}`]: id };
  const { above, below } = settings;
  const bounds = Object.entries({ above, below }).filter(([, bound]) => bound !== undefined);
  if (trigger === 'on_value_range' && bounds.length > 0 && bounds.every(([, bound]) => typeof bound !== 'object'))
    return { [`${section === 'number' ? section : 'sensor'}.in_range`]: { id, ...Object.fromEntries(bounds) } };
  return undefined;
}

/** The actions that run `body` once the condition has lasted. */
export const heldActions = (condition: Params, timeout: unknown, body: unknown) => [
  { wait_until: { condition: { not: condition }, timeout } },
  { if: { condition, [THEN]: body } },
];

/** Finds those actions again. */
export function holdIn(rule: Rule): Pick<Rule, 'hold' | 'body'> | undefined {
  const [wait, test] = rule.actions.steps;
  const [condition, hold] = [lastingCondition(rule), valueAt(wait?.value, 'timeout')];
  if (!condition || !test || typeof hold !== 'string') return undefined;
  const written = rule.actions.steps.map(({ name, value }) => ({ [name]: value }));
  const isHeld = sameValue(written, heldActions(condition, hold, valueAt(test.value, THEN)));
  return isHeld ? { hold, body: test.branches[1]! } : undefined;
}
