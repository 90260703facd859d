import { z } from 'zod';
import type { ImportReport } from '../../records/record-import';
import type { TrashItem } from '../../records/trash';
import { limits } from '../limits';
import { listQuerySchema, type Page } from '../list-query';
import { answer, defineRoutes, type Raw } from '../route-spec';

const flag = z.stringbool().default(false);

export const importQuerySchema = z.object({ commit: flag, overwrite: flag, decimal: z.enum(['.', ',']).optional() });

export const recordRoutes = defineRoutes({
  'POST trash/restore': {
    summary: 'Bring several deleted records back, in an order that works; the error names any that stay',
    body: z.object({ ids: z.array(z.string()) }),
    answer: answer<{ restored: number }>(),
  },
  'GET trash': { summary: 'List deleted records', query: listQuerySchema, answer: answer<Page<TrashItem>>() },
  'GET trash/:id': { summary: 'Read one deleted record', answer: answer<TrashItem>() },
  'POST trash/:id/restore': { summary: 'Bring a deleted record back', answer: answer<unknown>() },
  'POST trash/erase': {
    summary: 'Erase the named deleted records for good, or all of them',
    body: z.union([z.object({ ids: z.array(z.string()) }), z.object({ all: z.literal(true) })]),
    answer: answer<Raw>(),
  },
  'GET records/:entity/export': {
    summary: 'Download every record that matches a search',
    access: 'viewDevices',
    query: listQuerySchema.extend({ format: z.enum(['csv', 'json']).default('csv'), secrets: flag }),
    answer: answer<Raw>(),
  },
  'POST records/:entity/import': {
    summary: 'Check a CSV or JSON file, and with commit=1 store all of its rows or none',
    upload: true,
    query: importQuerySchema,
    answer: answer<ImportReport>(),
  },
  'POST records/:entity/delete': {
    summary: 'Delete several records',
    body: z.object({ ids: z.array(z.string()).max(limits.itemsPerPage) }),
    answer: answer<Raw>(),
  },
});
