import { AppError, messageOf } from '@shared/api/errors';
import type { CodeProblem } from '@shared/low-code/code-items';
import { valueAt } from '@shared/records/search';

/** A failure of the user's code, at its place in the user's file. */
export class CodeError extends AppError {
  constructor(
    readonly problem: CodeProblem,
    status = 500,
  ) {
    super(status, 'user_code', `${problem.path}${problem.line ? `, line ${problem.line}` : ''}: ${problem.message}`, {
      details: problem,
    });
  }
}

export function problemOf(error: unknown, path: string): CodeProblem {
  if (error instanceof CodeError) return error.problem;
  const [reason, line, column] = ['reason', 'line', 'column'].map((name) => valueAt(error, name));
  // The shape of a SourceError, whose module is not loaded until a file is parsed.
  return typeof reason === 'string'
    ? { message: reason, path, line: line as number, column: column as number }
    : { message: messageOf(error), path };
}
