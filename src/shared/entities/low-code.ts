import { z } from 'zod';
import { AUTO_API } from '../low-code/code-items';
import { defineEntity } from './entity';

export const codeNameSchema = z
  .string()
  .trim()
  .regex(/^[A-Za-z][\w-]{0,63}$/, 'Start with a letter, then use only letters, numbers, "_" and "-"');

export const pageRouteSchema = z
  .string()
  .trim()
  .regex(/^(\/(:\w+|[\w~-][\w.~-]*))*\/?$/, 'Must look like /visits or /admin/visits/:id')
  .min(1, 'Required');

export const apiRouteSchema = z
  .string()
  .trim()
  .regex(/^\/api(\/[\w~-][\w.~-]*)+$/, 'Must look like /api/v1/something');

export const timeLimitSchema = z.number().positive().lt(86_401).default(60);

const name = codeNameSchema.meta({ search: true });
const path = z.string().optional().meta({ label: 'File', readOnly: true, monospace: true });
/** Checked by `keysFromWire`, which can say more exactly what is wrong. */
const wireKeys = z.record(z.string(), z.unknown()).default({});
const autoApiObjects = { url: `/adminapi/v1/objects?all=1&orderBy=name&search=features:${AUTO_API}`, field: 'name' };
const groupNames = { url: '/adminapi/v1/groups?all=1&orderBy=name' };

const accessFields = {
  access: z
    .enum(['admin', 'groups', 'user', 'public'])
    .default('admin')
    .meta({ label: 'Open to', hint: '“user” is anyone signed in; “public” needs no sign-in' }),
  groups: z
    .array(z.string())
    .default([])
    .meta({ dependsOn: 'access', dependsOnValue: 'groups', generateOptions: groupNames }),
};

export const objectEntity = defineEntity({
  name: 'objects',
  singular: 'object',
  plural: 'objects',
  idField: 'name',
  schema: z.object({
    name,
    features: z.array(z.string()).optional().meta({ readOnly: true, hidden: true, search: true }),
    path,
    keys: wireKeys.meta({ size: 2, description: 'By name: {type, params?, modifiers?: [{name, params?}]}' }),
  }),
});

const API_TEMPLATES = ['automatic-crud', 'custom-storage-crud', 'iot-router', 'empty'] as const;

export const apiEntity = defineEntity({
  name: 'apis',
  singular: 'API',
  plural: 'APIs',
  idField: 'name',
  schema: z.object({
    name,
    template: z.enum(API_TEMPLATES).default('automatic-crud').meta({ writeOnly: true }),
    type: z.string().optional().meta({ readOnly: true, search: true }),
    object: z
      .string()
      .optional()
      .meta({
        hint: 'For the CRUD templates',
        search: true,
        generateOptions: { url: '/adminapi/v1/objects?all=1&orderBy=name', field: 'name' },
      }),
    ...accessFields,
  }),
});

const PAGE_TEMPLATES = ['blank', 'default', 'admin'] as const;

export const pageEntity = defineEntity({
  name: 'pages',
  singular: 'page',
  plural: 'pages',
  idField: 'name',
  schema: z.object({
    name,
    route: pageRouteSchema
      .optional()
      .meta({ hint: 'By default /name, or /admin/name for an admin screen', monospace: true, search: true }),
    template: z
      .enum(PAGE_TEMPLATES)
      .default('default')
      .meta({ writeOnly: true, hint: '“admin” is the list and form of an object' }),
    object: z.string().optional().meta({
      writeOnly: true,
      hint: 'For the admin template',
      dependsOn: 'template',
      dependsOnValue: 'admin',
      generateOptions: autoApiObjects,
    }),
    protected: z.boolean().default(false).meta({ label: 'Require user' }),
    permissions: z.array(z.string()).default([]).meta({
      hint: 'Groups that may open it, beside admins. With none, a route under /admin is for admins alone',
      generateOptions: groupNames,
    }),
    workspace: z
      .string()
      .optional()
      .meta({ label: 'Show in the menu of', generateOptions: { url: '/adminapi/v1/workspaces?all=1&orderBy=name' } }),
  }),
});

export const taskEntity = defineEntity({
  name: 'tasks',
  singular: 'task',
  plural: 'tasks',
  idField: 'name',
  schema: z.object({
    name,
    path,
    timeLimit: timeLimitSchema.meta({ label: 'Time limit, in seconds' }),
    params: wireKeys.meta({ label: 'Parameters', size: 2 }),
    schedule: z
      .string()
      .trim()
      .optional()
      .meta({ group: 'Start by itself', monospace: true, hint: 'Cron, in local time: 0 7 * * 1 is Mondays at 07:00' }),
    topic: z
      .string()
      .trim()
      .optional()
      .meta({ group: 'Start by itself', monospace: true, hint: 'An MQTT filter, such as +/keepalive' }),
    api: z.boolean().default(false).meta({ label: 'API', group: 'Start over HTTP' }),
    apiRoute: apiRouteSchema
      .optional()
      .meta({ label: 'API route', group: 'Start over HTTP', monospace: true, hint: 'By default /api/v1/tasks/name' }),
    access: accessFields.access.meta({ group: 'Start over HTTP' }),
    groups: accessFields.groups.meta({ group: 'Start over HTTP' }),
  }),
});
