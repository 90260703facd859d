/** Messages by dotted field path, such as `config.components.0.params.pin`. */
export type FieldErrors = Record<string, string[]>;

/** The body of every failed API call. */
export interface ErrorBody {
  error: string;
  code: string;
  fieldErrors?: FieldErrors;
  details?: unknown;
}

/** A failure whose message is meant for the user: what went wrong and how to mend it. */
export class AppError extends Error {
  constructor(
    readonly status: number,
    readonly code: string,
    message: string,
    readonly extra: Pick<ErrorBody, 'fieldErrors' | 'details'> = {},
  ) {
    super(message);
    this.name = 'AppError';
  }

  toBody(): ErrorBody {
    return { error: this.message, code: this.code, ...this.extra };
  }
}

export const badRequest = (message: string) => new AppError(400, 'bad_request', message);
export const notFound = (message: string) => new AppError(404, 'not_found', message);
export const tooLarge = (message: string) => new AppError(413, 'too_large', message);

export function invalidFields(fieldErrors: FieldErrors): AppError {
  const summary = Object.entries(fieldErrors)
    .slice(0, 10)
    .map(([path, messages]) => (path ? `${path}: ` : '') + messages.join(', '))
    .join('; ');
  return new AppError(400, 'invalid', summary, { fieldErrors });
}

/** Without the excerpt of their input that the YAML and JSON parsers add, which may hold a password. */
export function messageOf(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  if (error.name === 'YAMLException' && 'reason' in error)
    return String(error.reason).replace(/:? ["!]?!.*|(?<=characters):.*/s, '');
  return error.message.replace(/^(Unexpected token).* is not valid JSON$/s, '$1');
}

/** The `code` of a system or application error, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error ? String(error.code) : undefined;
}

/** The value, or the message of an error that is the user's to mend. */
export function valueOrProblem<T>(work: () => T): { value?: T; problem?: string } {
  try {
    return { value: work() };
  } catch (error) {
    if (error instanceof AppError) return { problem: error.message };
    throw error;
  }
}
