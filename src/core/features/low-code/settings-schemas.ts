import { Cron } from 'croner';
import { z } from 'zod';
import { apiRouteSchema, pageRouteSchema, timeLimitSchema } from '@shared/entities/low-code';
import { messageOf } from '@shared/api/errors';
import { keysSchema } from '@shared/low-code/keys';
import { isTopicFilter } from '@shared/broker/topics';

/** The thread reports each function as `true`. */
const aFunction = z.literal(true, 'Must be a function');

const access = z
  .union(
    [z.enum(['admin', 'user', 'public']), z.strictObject({ groups: z.array(z.string()) })],
    "Must be 'admin', 'user', 'public' or { groups: [...] }",
  )
  .default('admin');

export const objectSettings = z.strictObject({
  keys: keysSchema
    .refine((keys) => !keys.id || keys.id.id, 'A key named "id" must have the id modifier')
    .refine(
      ({ created }) => !created?.optional || created.type === 'string',
      'An optional key named "created" must be a string, since it holds the time of creation when left out',
    ),
  plural: z.string().min(1).optional(),
});

export const apiSettings = z
  .strictObject({
    access,
    type: z.string().optional(),
    object: z.string().optional(),
    storage: z.object({ list: aFunction, get: aFunction, put: aFunction, remove: aFunction }).optional(),
    routes: z.record(z.string(), aFunction).default({}),
    setup: aFunction.optional(),
  })
  .superRefine(({ routes, storage, object }, context) => {
    if (storage && !object)
      context.addIssue({ code: 'custom', path: ['object'], message: 'A storage needs an object' });
    for (const route of Object.keys(routes).filter((key) => !/^(GET|POST) \/api(\/(:\w+|[\w.~-]+))+$/.test(key))) {
      context.addIssue({
        code: 'custom',
        path: ['routes'],
        message: `"${route}" must look like "GET /api/v1/bins/:name", with GET or POST`,
      });
    }
  });

export const pageSettings = z.object({
  route: pageRouteSchema,
  protected: z.boolean().default(false),
  permissions: z.array(z.string()).default([]),
});

const schedule = z.string().superRefine((pattern, context) => {
  try {
    if (!new Cron(pattern).nextRun()) throw new Error('it never comes');
  } catch (error) {
    context.addIssue({
      code: 'custom',
      message: `Not a cron schedule such as "0 7 * * 1": ${messageOf(error).replace('CronPattern: ', '')}`,
    });
  }
});

export const taskOptions = z.strictObject({
  params: keysSchema.default({}),
  schedule: schedule.optional(),
  topic: z
    .string()
    .refine(isTopicFilter, 'Not an MQTT filter: + stands for a whole level, and # comes last')
    .optional(),
  api: z.boolean().default(false),
  apiRoute: apiRouteSchema.optional(),
  access,
  timeLimit: timeLimitSchema,
});

export const taskSettings = taskOptions.extend({ run: aFunction });
