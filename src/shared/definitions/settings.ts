import { z } from 'zod';

export const MAX_SETTINGS = 16;
/** Firmware keeps a setting as a 32-bit float, which holds whole numbers exactly up to about here. */
const LARGEST = 16_000_000;
const INTERVAL_SECONDS = { least: 0.1, most: 30 * 86_400 };

export const settingName = z
  .string()
  .regex(/^[a-z][a-z\d_]{0,23}$/, 'A lower-case letter, then up to 23 more, digits or _');
export const settingValue = z.number().min(-LARGEST).max(LARGEST);

const settingShape = z.object({
  name: settingName,
  label: z.string().max(100).optional(),
  default: settingValue,
  unit: z.string().max(20).optional(),
  min: settingValue.optional(),
  max: settingValue.optional(),
  /** Besides being there for lambdas. An interval is in seconds. */
  sets: z.enum(['value', 'interval', 'offset', 'factor']).default('value'),
  /** The id of the sensor that it sets. */
  target: z.string().regex(/^\w*$/, 'Must be an id').optional(),
});

export type Setting = z.output<typeof settingShape>;

export function rangeOf({ sets, min, max }: Setting): [least: number, most: number] {
  const { least, most } = sets === 'interval' ? INTERVAL_SECONDS : { least: -LARGEST, most: LARGEST };
  return [Math.max(least, min ?? least), Math.min(most, max ?? most)];
}

/** Why the setting cannot have this value. */
export function settingFault(setting: Setting, value: number): string | undefined {
  const [least, most] = rangeOf(setting);
  return value < least ? `Must be at least ${least}` : value > most ? `Must be at most ${most}` : undefined;
}

const settingSchema = settingShape.superRefine((setting, context) => {
  const refuse = (key: keyof Setting, message: string) => context.addIssue({ code: 'custom', path: [key], message });
  const [least, most] = rangeOf(setting);
  const fault = settingFault(setting, setting.default);
  if (least >= most) refuse('max', 'Must be above the least');
  else if (fault) refuse('default', fault);
  if (setting.sets !== 'value' && !setting.target) refuse('target', 'Required');
});

export const settingsSchema = z
  .array(settingSchema)
  .max(MAX_SETTINGS)
  .superRefine((all, context) => {
    for (const [at, { name }] of all.entries())
      if (all.findIndex((other) => other.name === name) < at)
        context.addIssue({ code: 'custom', path: [at, 'name'], message: 'Another setting has this name' });
  });

/** Each setting's value for one device. One that the definition no longer allows gives way to the default. */
export const wantedSettings = (settings: Setting[] = [], own: Record<string, number> = {}) =>
  Object.fromEntries(
    settings.map((setting) => {
      const value = Object.hasOwn(own, setting.name) ? own[setting.name]! : undefined;
      return [setting.name, value === undefined || settingFault(setting, value) ? setting.default : value];
    }),
  );

export const settingEntityName = (name: string) => `setting ${name}`;
export const settingEndpoint = (name: string) => `settings/${name}`;
export const settingCommandEndpoint = (name: string) => `settings/${name}/set`;
