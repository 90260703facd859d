import { z } from 'zod';
import { databaseEntity, type DatabaseEntry, type DatabaseSummary } from '../../entities/database';
import type { Item } from '../../entities/entity';
import { listQuerySchema, type Page } from '../list-query';
import { answer, defineRoutes, takes, type Raw } from '../route-spec';

export const databaseRoutes = defineRoutes({
  'GET databases': { summary: 'List databases', query: listQuerySchema, answer: answer<Page<DatabaseSummary>>() },
  'POST databases': {
    summary: 'Create a free-form database',
    body: databaseEntity.schema,
    answer: answer<Item<{ name: string }>>(),
  },
  'GET databases/:name': {
    summary: "One page of a database's entries",
    query: listQuerySchema,
    answer: answer<
      Omit<Page<never>, 'items'> & { id: string; name: string; entries: DatabaseEntry[]; revisions: number[] }
    >(),
  },
  'GET databases/:name/:key': { summary: 'Read one entry', answer: answer<DatabaseEntry>() },
  'POST databases/:name/:key': {
    summary: 'Store the body under a key, with a revision only over that one; a new name makes a free-form database',
    takes: takes<unknown>(),
    query: z.object({ revision: z.coerce.number().int().min(0).optional() }),
    answer: answer<DatabaseEntry>(),
  },
  'GET databases/:name/:key/delete': { summary: 'Delete one entry', answer: answer<Raw>() },
  'POST databases/:name/:key/delete': { summary: 'Delete one entry', answer: answer<Raw>() },
  'GET databases/:name/delete': { summary: 'Delete an empty free-form database', answer: answer<Raw>() },
});
