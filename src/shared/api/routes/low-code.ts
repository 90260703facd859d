import { z } from 'zod';
import type { Fields } from '../../entities/entity';
import { apiEntity, objectEntity, pageEntity, taskEntity } from '../../entities/low-code';
import type { Workspace } from '../../entities/workspace';
import type { FileEntry } from '../../files/files';
import type {
  ApiItem,
  CodeItem,
  CodeStatus,
  LinkChoice,
  ObjectItem,
  PageCode,
  PageItem,
  PageLink,
  TaskItem,
  TaskRun,
} from '../../low-code/code-items';
import { crudRoutes } from '../entity-routes';
import { listQuerySchema, type Page } from '../list-query';
import { answer, defineRoutes, takes } from '../route-spec';

const templateSchema = z.object({
  name: z.string().min(1, 'Required'),
  data: z.object({ options: z.record(z.string(), z.unknown()).default({}), path: z.string().default('') }).prefault({}),
});

export const lowCodeRoutes = defineRoutes({
  ...crudRoutes(objectEntity, answer<ObjectItem>()),
  ...crudRoutes(apiEntity, answer<ApiItem>()),
  ...crudRoutes(pageEntity, answer<PageItem>()),
  ...crudRoutes(taskEntity, answer<TaskItem>()),
  'GET links': { summary: 'The lists that a link key can lead to', answer: answer<string[]>() },
  'GET links/:list': {
    summary: 'Ids and titles of the records that match, for those who may use an object that links to the list',
    access: 'user',
    query: z.object({ search: z.string().default(''), id: z.string().default('') }),
    answer: answer<LinkChoice[]>(),
  },
  'POST tasks/:id/run': {
    summary: 'Start a task with the body as its parameters; with wait=1, answer when it has ended',
    takes: takes<Fields>(),
    query: z.object({ wait: z.stringbool().default(false) }),
    answer: answer<TaskRun>(),
  },
  'GET taskruns': {
    summary: 'List runs of tasks, without their logs',
    query: listQuerySchema,
    answer: answer<Page<Omit<TaskRun, 'logs'>>>(),
  },
  'GET taskruns/:id': { summary: 'One run, with its log', answer: answer<TaskRun>() },
  'POST taskruns/:id/cancel': { summary: 'End a run now', answer: answer<TaskRun>() },
  'POST templates/:type': {
    summary: 'Create an object, api, page, task, file or folder from its template',
    body: templateSchema,
    answer: answer<FileEntry | CodeItem>(),
  },
  'GET pagecode': {
    summary: 'The compiled page at an address, for those who may open it',
    access: 'public',
    query: z.object({ address: z.string().default('/') }),
    answer: answer<PageCode>(),
  },
  'GET pagelinks': {
    summary: 'The names and routes of the pages that the caller may open',
    access: 'user',
    answer: answer<PageLink[]>(),
  },
  'GET menus': {
    summary: "The workspaces of the caller's group, with only the pages that the caller may open",
    access: 'user',
    answer: answer<Page<Workspace>>(),
  },
  'GET codestatus': {
    summary: 'Whether a file of custom code runs, its problem, and its latest log lines',
    query: z.object({ path: z.string().default('') }),
    answer: answer<CodeStatus>(),
  },
});
