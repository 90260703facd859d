import type { Fields } from '../entities/entity';

/** What an import did, or would do. */
export interface ImportReport {
  committed: boolean;
  creates: number;
  updates: number;
  /** Columns that match no field, and so are not stored. */
  ignoredColumns: string[];
  /** The rows that only add up the others, and so are not stored. */
  totalsRows: number[];
  /** `row` is the line in a CSV file, or the position in a JSON list, from 1. Only the first ones are listed. */
  errors: { row: number; error: string }[];
  errorCount: number;
  /** The first rows as they were understood, with secrets masked. */
  sample: { row: number; fields: Fields }[];
}
