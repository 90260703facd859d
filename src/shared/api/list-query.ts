import { z } from 'zod';
import { formatCount } from '../text/counts';
import { limits } from './limits';

export const DEFAULT_PAGE_SIZE = 25;

/** A function, since the first number that is formatted costs 20 ms. */
const tooMany = () => `At most ${formatCount(limits.itemsPerPage)} items fit on a page`;

/** The query parameters of every list route. */
export const listQuerySchema = z.object({
  page: z.coerce.number().int().min(0).default(0).meta({ description: 'Counted from 0' }),
  itemsPerPage: z.coerce.number().int().min(1).max(limits.itemsPerPage, { error: tooMany }).default(DEFAULT_PAGE_SIZE),
  orderBy: z.string().max(200).optional().meta({ description: 'Without it, the newest come first' }),
  orderDirection: z
    .string()
    .toLowerCase()
    .pipe(z.enum(['asc', 'desc']))
    .default('asc'),
  search: z.string().max(limits.searchLength).default('').meta({ description: 'Words, and key:value filters' }),
  all: z.stringbool().default(false).meta({ description: 'Every item on one page' }),
});

export type ListQuery = z.output<typeof listQuerySchema>;

export interface Page<T> {
  items: T[];
  total: number;
  itemsPerPage: number;
  page: number;
  pages: number;
}

export const listQuery = (overrides: Partial<ListQuery> = {}): ListQuery => ({
  ...listQuerySchema.parse({}),
  ...overrides,
});

/** The positions, among all matches, of the first item on the page and of the one after its last. */
export function pageRange({ all, page, itemsPerPage }: ListQuery): [start: number, end: number] {
  return all ? [0, Infinity] : [page * itemsPerPage, (page + 1) * itemsPerPage];
}

export function toPage<T>(items: T[], total: number, { all, page, itemsPerPage }: ListQuery): Page<T> {
  if (all) return { items, total, itemsPerPage: Math.max(total, 1), page: 0, pages: Math.min(total, 1) };
  return { items, total, itemsPerPage, page, pages: Math.ceil(total / itemsPerPage) };
}
