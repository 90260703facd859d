import { z } from 'zod';
import type { ActionControl, SubsystemAction } from '@shared/devices/subsystem';
import { validate } from '@shared/api/validation';

const level = z.number().min(0).max(255);

function schemaOf(control: ActionControl): z.ZodType {
  switch (control.kind) {
    case 'button':
      return z.unknown();
    case 'switch': {
      const { on, off } = control;
      const words = on === 'ON' ? [on, off, 'TOGGLE'] : [on, off];
      return z.union([z.boolean().transform((isOn) => (isOn ? on : off)), z.enum(words)], {
        error: `Must be true, false or one of ${words.join(', ')}`,
      });
    }
    case 'slider': {
      const error = `Must be a number from ${control.min} to ${control.max}`;
      const numeric = z.union([z.number(), z.string().regex(/\d/).transform(Number)], { error });
      return numeric.pipe(z.number({ error }).min(control.min, error).max(control.max, error));
    }
    case 'select':
      return z.enum(control.options);
    case 'light':
      return z.looseObject({
        state: z.enum(['ON', 'OFF', 'TOGGLE']).optional(),
        brightness: level.optional(),
        color: z.looseObject({ r: level, g: level, b: level }).optional(),
        effect: z.enum(['None', ...control.effects]).optional(),
      });
  }
}

/** The text to publish for an action: the caller's value if it suits the control, else the action's own. */
export function payloadOf({ control, payload }: SubsystemAction, given: unknown): string {
  const value =
    given === undefined ? payload.value : validate(z.object({ value: schemaOf(control) }), { value: given }).value;
  return typeof value === 'string' ? value : JSON.stringify(value ?? '');
}
