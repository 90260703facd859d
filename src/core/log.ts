import { appendFileSync, mkdirSync, renameSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { multistream, pino, stdTimeFunctions, type Level, type Logger } from 'pino';
import { redactor as byNameAndShape, type Redactor } from '@shared/secrets/redactor';
import { codeOf, messageOf } from '@shared/api/errors';

const MAX_FILE_BYTES = 1024 * 1024;

export const logFolderOf = (dataFolder: string) => join(dataFolder, 'logs');

/** The older one first. */
export const logFilesOf = (dataFolder: string) =>
  [join(logFolderOf(dataFolder), 'wirebench.old.log'), join(logFolderOf(dataFolder), 'wirebench.log')] as const;

/** Each line is written at once, so that the last one before a crash is there. */
function appendToLogFile(dataFolder: string, line: string): void {
  const [older, current] = logFilesOf(dataFolder);
  try {
    const size = statSync(current, { throwIfNoEntry: false })?.size;
    if (size === undefined) mkdirSync(dirname(current), { recursive: true, mode: 0o700 });
    else if (size > MAX_FILE_BYTES) renameSync(current, older);
    appendFileSync(current, line);
  } catch {
    // A full disk must not turn a warning into a crash.
  }
}

/** An error's other fields often hold the whole input that it failed on, so only these are logged. */
function loggedError(error: unknown, redactor: Redactor): object {
  const message = redactor.text(messageOf(error));
  if (!(error instanceof Error)) return { message };
  const stack = error.stack?.match(/^ {4}at .*/gm)?.join('\n');
  const cause = error.cause === undefined ? undefined : redactor.text(messageOf(error.cause));
  return { type: error.name, code: codeOf(error), message, stack, cause };
}

/** The same log, whose errors go through a redactor that knows more. */
export const redactingLog = (log: Logger, redactor: Redactor): Logger =>
  log.child({}, { serializers: { err: (error: unknown) => loggedError(error, redactor) } });

/** Warnings go to standard error. The data folder's log file also gets starts and stops. */
export function createLog(dataFolder: string): Logger {
  const level = process.env.WIREBENCH_LOG as Level | undefined;
  return pino(
    {
      level: level ?? 'info',
      base: null,
      serializers: { err: (error: unknown) => loggedError(error, byNameAndShape) },
      timestamp: stdTimeFunctions.isoTime,
    },
    multistream([
      { level: level ?? 'warn', stream: process.stderr },
      { level: level ?? 'info', stream: { write: (line: string) => appendToLogFile(dataFolder, line) } },
    ]),
  );
}
