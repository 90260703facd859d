import { toFormat2 } from './format-2';

/** Rewrites a folder from one format to the next. It must be safe to run again after a crash. */
export type Migration = (folder: string) => Promise<void>;

/** The first entry leads from format 1 to format 2, and so on. */
export const MIGRATIONS: Migration[] = [toFormat2];
