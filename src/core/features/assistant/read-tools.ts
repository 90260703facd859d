import { z } from 'zod';
import { describeDesign } from '@shared/assistant/describe-design';
import { describeDevice } from '@shared/assistant/describe-device';
import { describeLog } from '@shared/assistant/describe-log';
import { describeFields, describeList, describeRecord } from '@shared/assistant/describe-records';
import { findComponent } from '@shared/definitions/catalogue';
import { describeComponent } from '@shared/definitions/describe-component';
import { searchComponents } from '@shared/definitions/search-components';
import type { FieldSchema } from '@shared/entities/description';
import { checkDesign } from '@shared/definitions/checks/check-design';
import { describeEntity, describeSchema } from '@shared/entities/describe';
import { deviceDefinition } from '@shared/entities/device-definition';
import { badRequest, notFound } from '@shared/api/errors';
import { listQuery } from '@shared/api/list-query';
import { CUSTOM_FOLDER } from '@shared/low-code/code-items';
import { callRoute } from '../../http/call-route';
import { designFor, sourceNamed } from './look-up';
import { searchDocs } from './search';
import { defineTool, type Scope, type Tool } from './tool';

const DOCS_SECTIONS = 3;
const LOG_LINES = 30;

export function readTools(scope: Scope): Tool[] {
  const { services, open, redactor, actor, devices, files } = scope;
  return [
    defineTool({
      name: 'read_records',
      description: `A list's fields and records, or with id one record. Lists: ${[...services.sources.keys()].join(', ')}.`,
      input: z.object({
        list: z.string(),
        id: z.string().optional(),
        search: z.string().max(1000).optional().describe('Words, and field:value filters'),
        orderBy: z.string().optional().describe('Without it, the newest come first'),
        descending: z.boolean().optional(),
        page: z.int().min(0).optional(),
      }),
      async run({ list, id, search = '', orderBy, descending, page = 0 }) {
        const source = sourceNamed(services, list);
        const entity = describeEntity(source.entity);
        if (!id) {
          const query = listQuery({
            search,
            orderBy,
            orderDirection: descending ? 'desc' : 'asc',
            page,
            itemsPerPage: 10,
          });
          return describeList(entity, await source.list(query), search);
        }
        if (entity.name !== deviceDefinition.name) return describeRecord(entity, await source.read(id));
        const { design } = designFor(scope, id);
        return describeDesign(design, checkDesign(design)) + (design.yaml && `Its own YAML:\n${design.yaml}`);
      },
    }),
    defineTool({
      name: 'read_device',
      description: "A device's presence, alerts, actions, latest values and last log lines.",
      input: z.object({ device: z.string() }),
      async run({ device }) {
        const { name, deviceDefinition: definition } = devices.devices.require(device);
        const call = { params: { id: name } };
        const lines = await callRoute(services, 'GET devices/:id/log', actor, call);
        const view = await callRoute(services, 'GET devices/:id/state', actor, call);
        const log = lines.slice(-LOG_LINES).map(({ text }) => redactor.text(text));
        return `${describeDevice(name, definition, view)}\nLog:\n${describeLog(log) || '(empty)'}`;
      },
    }),
    defineTool({
      name: 'read_component',
      description:
        'The pins and parameters of a type of part. Given a part number or what it measures, it names the types.',
      input: z.object({ type: z.string() }),
      run({ type }) {
        const component = findComponent(type);
        if (!component) {
          const found = searchComponents(type)
            .slice(0, 20)
            .map((each) => each.type);
          throw notFound(`There is no type "${type}". These match: ${found.join(', ') || 'none'}`);
        }
        const pins = Object.entries(component.pins).map(
          ([name, { label, use, optional }]) => `${name} (${label}, ${use}${optional ? ', optional' : ''})`,
        );
        return [
          `${component.label}. ${component.description}`,
          `Pins: ${pins.join(', ') || 'none'}`,
          `Parameters: ${describeFields(component.esphome ? (describeComponent(component).params as FieldSchema) : describeSchema(component.settings)) || 'none'}`,
          `Needs the parts: ${component.needs?.join(', ') ?? 'none'}`,
        ].join('\n');
      },
    }),
    defineTool({
      name: 'search_docs',
      description: "Searches Wirebench's manual and the types of its API for objects, APIs, pages and tasks.",
      input: z.object({ query: z.string().max(1000) }),
      async run({ query }) {
        const found = (await searchDocs(services.paths.app, query)).slice(0, DOCS_SECTIONS);
        return found.map(({ title, text }) => `# ${title}\n${text}`).join('\n\n') || 'Nothing matches.';
      },
    }),
    defineTool({
      name: 'read_file',
      description: `The open file from a line on, or a file or folder under ${CUSTOM_FOLDER}/.`,
      input: z.object({ path: z.string(), fromLine: z.int().min(1).optional() }),
      async run({ path, fromLine = 1 }) {
        const isOpen = path === open.file?.path;
        // The other files are the user's documents, which go to a model only when the user opens them.
        if (!isOpen && (path.split('/')[0] !== CUSTOM_FOLDER || /(^|[/\\])\./.test(path))) {
          throw badRequest(`Only the open file and what is under ${CUSTOM_FOLDER}/ can be read`);
        }
        const { content, items } = isOpen
          ? { content: open.file?.text, items: undefined }
          : await files.tree.view(path);
        if (items) return items.map((item) => item.path).join('\n') || '(empty)';
        if (content === undefined) throw badRequest(`${path} is not a text file`);
        return redactor
          .text(content, path)
          .split('\n')
          .slice(fromLine - 1)
          .join('\n');
      },
    }),
  ];
}
