import { z } from 'zod';
import { defineEntity, type ItemOf } from './entity';
import { macSchema } from './passport';

const MAX_ORDER_STEPS = 500;

/** Wirebench ticks these itself. */
export const DEVICE_STEP_KINDS = ['install', 'replace', 'update'] as const;
/** Each is named for what it asks for. */
export const OWN_STEP_KINDS = ['tick', 'note', 'reading', 'photo'] as const;
export const STEP_KINDS = [...DEVICE_STEP_KINDS, ...OWN_STEP_KINDS] as const;
export type StepKind = (typeof STEP_KINDS)[number];

export const isDeviceStep = ({ kind }: { kind: StepKind }) => DEVICE_STEP_KINDS.some((each) => each === kind);

/** Not `randomUUID`, which a phone lacks on a page that came over plain HTTP. */
export const newStepId = () => `s${crypto.getRandomValues(new BigUint64Array(1))[0]!.toString(36)}`;

const stepSchema = z
  .object({
    id: z
      .string()
      .regex(/^[\w-]{0,40}$/, 'At most 40 letters, digits, _ or -')
      .default('')
      .meta({ hint: 'What was recorded for the step hangs on it. Left out, one is made' }),
    kind: z.enum(STEP_KINDS),
    device: z.string().max(64).optional().meta({ belongsTo: 'devices' }),
    text: z.string().trim().max(500).optional().meta({ hint: 'What to do. For a device, a remark' }),
    unit: z.string().trim().max(20).optional(),
    min: z.number().optional().meta({ label: 'Lowest' }),
    max: z.number().optional().meta({ label: 'Highest' }),
    boards: z
      .array(macSchema)
      .max(100)
      .optional()
      .meta({ hint: 'Set by the core: the boards that the device had when its replacement was ordered' }),
    addedBy: z.string().max(254).optional().meta({ hint: 'Set by the core: who added it as a spare' }),
  })
  .superRefine((step, context) => {
    const refuse = (field: string, message: string) => context.addIssue({ code: 'custom', path: [field], message });
    if (isDeviceStep(step) && !step.device) refuse('device', 'Required');
    if (!isDeviceStep(step) && !step.text) refuse('text', 'Required');
    if ((step.min ?? -Infinity) > (step.max ?? Infinity)) refuse('max', 'Must not be below the lowest');
  });

export type Step = z.output<typeof stepSchema>;

function hasOwnIds(steps: Step[]): boolean {
  const ids = steps.flatMap(({ id }) => id || []);
  return new Set(ids).size === ids.length;
}

export const workOrderEntity = defineEntity({
  name: 'workorders',
  singular: 'work order',
  plural: 'work orders',
  access: { read: 'viewDevices', write: 'writeWorkOrders', delete: 'writeWorkOrders' },
  schema: z.object({
    title: z.string().trim().min(1, 'Required').max(200).meta({ search: true }),
    site: z
      .string()
      .min(1, 'Required')
      .max(64)
      .meta({
        search: true,
        hint: 'One of those under Sites',
        belongsTo: 'sites',
        generateOptions: { url: '/adminapi/v1/sites?all=1' },
      }),
    instructions: z.string().trim().max(20_000).optional().meta({ multiline: true, search: true, size: 2 }),
    steps: z
      .array(stepSchema)
      .min(1, 'An order needs a step')
      .max(MAX_ORDER_STEPS)
      .refine(hasOwnIds, 'Two steps have the same id'),
    closed: z.boolean().default(false).meta({ hidden: true, hint: 'Nothing more is recorded for it' }),
    author: z.string().max(254).default('').meta({ readOnly: true, hidden: true }),
  }),
});

export type WorkOrder = ItemOf<typeof workOrderEntity>;

export const devicesOfOrder = ({ steps }: Pick<WorkOrder, 'steps'>) => [
  ...new Set(steps.flatMap(({ device }) => device ?? [])),
];
