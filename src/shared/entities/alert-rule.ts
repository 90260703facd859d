import { z } from 'zod';
import { DEVICE_ENDPOINTS } from '../links/device-event';
import { defineEntity, type ItemOf } from './entity';

/** Those that watch one reading, and those that watch the device as a whole. */
const READING_CONDITIONS = ['limit', 'equal', 'unchanged', 'silent'] as const;
const DEVICE_CONDITIONS = ['offline', 'rebooting', 'missed-keepalive', 'low-battery'] as const;
export const CONDITIONS = [...READING_CONDITIONS, ...DEVICE_CONDITIONS] as const;
export type Condition = (typeof CONDITIONS)[number];

export const watchesReading = (condition: unknown) => READING_CONDITIONS.some((each) => each === condition);

export const MOST_REBOOTS = 100;
const YEAR_SECONDS = 365 * 24 * 3600;
/** A rule's name is a level of its events' paths, and these stand there for something else. */
const RESERVED_NAMES = ['cleared', 'acknowledged', 'silenced', 'unsilenced', 'undelivered'];

const only = (...is: Condition[]) => ({ shownWhen: { field: 'condition', is } });
const COVERS = 'Covers all devices, unless narrowed';

const watchFields = z.object({
  condition: z.enum(CONDITIONS).default('limit').meta({ search: true }),
  endpoint: z
    .string()
    .trim()
    .max(500)
    .regex(/^[^+#]*$/, 'Must be one endpoint, such as sensor/air/state, without + or #')
    .refine((text) => text !== DEVICE_ENDPOINTS.log, 'The log is not a reading')
    .optional()
    .meta({ label: 'Reading', search: true, monospace: true, ...only(...READING_CONDITIONS) }),
  field: z
    .string()
    .trim()
    .max(100)
    .optional()
    .meta({
      label: 'JSON key',
      monospace: true,
      hint: 'Only where the payload is a JSON object',
      ...only(...READING_CONDITIONS),
    }),
  above: z.number().optional().meta(only('limit')),
  below: z.number().optional().meta(only('limit', 'low-battery')),
  equals: z
    .preprocess((value) => (['number', 'boolean'].includes(typeof value) ? String(value) : value), z.string().max(255))
    .optional()
    .meta({ hint: 'As the device sends it, such as ON', ...only('equal') }),
  hysteresis: z
    .number()
    .min(0)
    .default(0)
    .meta({ hint: 'How far back past the limit it must be to clear', ...only('limit', 'low-battery') }),
  times: z
    .int()
    .min(1)
    .refine((count) => count <= MOST_REBOOTS, `Must be at most ${MOST_REBOOTS}`)
    .optional()
    .meta({ label: 'Reboots', ...only('rebooting') }),
  forSeconds: z
    .number()
    .min(0)
    .refine((seconds) => seconds <= YEAR_SECONDS, 'Must be at most a year')
    .default(0)
    .meta({ label: 'For' }),
  devices: z
    .array(z.string().min(1).max(64))
    .max(1000)
    .optional()
    .meta({
      belongsTo: 'devices',
      group: COVERS,
      generateOptions: { url: 'devices?all=1&orderBy=id' },
    }),
  site: z.string().max(64).optional().meta({ refersTo: 'sites', group: COVERS }),
  tags: z
    .array(z.string().trim().min(1).max(100))
    .max(50)
    .optional()
    .meta({ group: COVERS, hint: 'A device must have all of them' }),
});

/** What a rule watches for, and where. */
export type Watched = z.output<typeof watchFields>;

function refuseWhatCannotFire(rule: Watched, context: z.RefinementCtx): void {
  const { condition, endpoint, above, below, equals, hysteresis, times, forSeconds } = rule;
  const refuse = (field: keyof Watched, message: string) =>
    context.addIssue({ code: 'custom', path: [field], message });
  if (watchesReading(condition) && !endpoint) refuse('endpoint', 'Name a reading, such as sensor/air/state');
  if (condition === 'limit' && above === undefined && below === undefined)
    refuse('above', 'Give a limit, above or below, or choose another condition');
  if (condition === 'limit' && above !== undefined && below !== undefined)
    if (above >= below && above - hysteresis < below + hysteresis)
      refuse('hysteresis', 'Must be at most half the gap between the limits, or the alert could never clear');
  if (condition === 'equal' && equals === undefined) refuse('equals', 'Required');
  if (condition === 'rebooting' && times === undefined) refuse('times', 'Required');
  if (['unchanged', 'silent', 'rebooting'].includes(condition) && forSeconds === 0)
    refuse('forSeconds', 'Must be more than 0');
}

/** A rule without its name and notifiers, which is enough to replay it. */
export const watchedSchema = watchFields.superRefine(refuseWhatCannotFire);

export const alertRuleEntity = defineEntity({
  name: 'alertrules',
  singular: 'alert rule',
  plural: 'alert rules',
  idField: 'name',
  access: { read: 'viewDevices' },
  schema: z
    .object({
      name: z
        .string()
        .trim()
        .min(1, 'Required')
        .max(100)
        .refine((name) => !RESERVED_NAMES.includes(name), 'Is the name of an event. Choose another')
        .meta({ search: true }),
      ...watchFields.shape,
      notifiers: z.array(z.string()).max(20).default([]).meta({
        refersTo: 'notifiers',
        group: 'Then',
        hint: 'With none, its alerts show only in Wirebench',
      }),
      enabled: z.boolean().default(true).meta({ group: 'Then' }),
    })
    .superRefine(refuseWhatCannotFire),
});

export type AlertRuleFields = z.output<typeof alertRuleEntity.schema>;
export type AlertRule = ItemOf<typeof alertRuleEntity>;
