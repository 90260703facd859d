import type { z } from 'zod';
import { describeSchema } from '@shared/entities/describe';
import type { Access } from '@shared/accounts/permissions';
import { version } from '../../../../package.json';
import type { Route } from '../../http/route';

const ERROR_SCHEMA = {
  type: 'object',
  required: ['error', 'code'],
  properties: {
    error: { type: 'string', description: 'What went wrong and how to mend it' },
    code: { type: 'string' },
    fieldErrors: { type: 'object', additionalProperties: { type: 'array', items: { type: 'string' } } },
    details: {},
  },
};

const json = (schema: object) => ({ 'application/json': { schema } });

function describeAccess(access: Access = 'admin'): string {
  if (typeof access === 'object') return `For admins and the groups ${access.groups.join(', ')}.`;
  const audiences: Record<string, string> = { admin: 'For admins.', user: 'For anyone signed in.', public: 'Public.' };
  return audiences[access] ?? `For admins and groups with the permission ${access}.`;
}

export function openApiDocument(routes: Route[]): object {
  const schemas: Record<string, object> = { Error: ERROR_SCHEMA };
  const names = new Map<z.ZodType, string>();
  /** Each schema becomes a component, so that the references inside a recursive one have somewhere to point. */
  function refer(schema: z.ZodType, name: string) {
    if (!names.has(schema)) {
      names.set(schema, name);
      const text = JSON.stringify(describeSchema(schema)).replaceAll(
        '"$ref":"#',
        `"$ref":"#/components/schemas/${name}`,
      );
      schemas[name] = JSON.parse(text) as object;
    }
    return { $ref: `#/components/schemas/${names.get(schema)}` };
  }

  const paths: Record<string, Record<string, object>> = {};
  for (const route of routes) {
    const path = route.path.replace(/:(\w+)/g, '{$1}').replace(/\*$/, '{path}');
    const operationId = `${route.method.toLowerCase()}${path}`.replace(/\W+/g, '_').replace(/_$/, '');
    const query = route.query && describeSchema(route.query);
    const { data, body: documented } = route.documents?.() ?? {};
    const body = route.body ?? documented;
    const binary = {
      'application/octet-stream': { schema: { type: 'string', contentMediaType: 'application/octet-stream' } },
    };
    const content = route.upload ? binary : json(body ? refer(body, `${operationId}_body`) : {});
    (paths[path] ??= {})[route.method.toLowerCase()] = {
      operationId,
      summary: route.summary,
      description: describeAccess(route.access),
      tags: [path.split('/')[3] ?? 'api'],
      ...(route.access === 'public' && { security: [] }),
      parameters: [
        ...[...path.matchAll(/\{(\w+)\}/g)].map(([, name]) => ({
          name,
          in: 'path',
          required: true,
          schema: { type: 'string' },
        })),
        ...Object.entries(query?.properties ?? {}).map(([name, schema]) => ({
          name,
          in: 'query',
          required: query?.required?.includes(name) ?? false,
          schema,
        })),
      ],
      ...(route.method === 'POST' && { requestBody: { content } }),
      responses: {
        200: {
          description: 'Success',
          ...(data && { content: json({ type: 'object', properties: { data: refer(data, `${operationId}_data`) } }) }),
        },
        default: { description: 'Failure', content: json({ $ref: '#/components/schemas/Error' }) },
      },
    };
  }
  return {
    openapi: '3.1.0',
    info: { title: 'Wirebench', version },
    security: [{ token: [] }],
    paths,
    components: { schemas, securitySchemes: { token: { type: 'http', scheme: 'bearer' } } },
  };
}
