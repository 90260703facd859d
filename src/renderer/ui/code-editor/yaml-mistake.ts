import { AppError } from '@shared/api/errors';
import { clashLineIn } from '@shared/text/merge-text';
import type { CodeMarker } from './monaco-editor';

/** Why `read` refuses the text, at its place. */
export function yamlMistakeIn(text: string, read: (text: string) => unknown): CodeMarker | undefined {
  const line = clashLineIn(text);
  if (line) return { message: 'Keep what you want of the marked lines, and remove the marks.', line };
  try {
    read(text);
    return undefined;
  } catch (error) {
    if (!(error instanceof AppError)) throw error;
    return { message: error.message, line: 1, ...(error.extra.details as Partial<CodeMarker> | undefined) };
  }
}
