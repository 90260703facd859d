import { APICallError } from 'ai';
import { AppError, codeOf, messageOf } from '@shared/api/errors';
import { isPlainObject } from '@shared/values';
import { shownAddress, type Connection } from './connection';

/** Never a 401, which would read as the caller's own sign-in failing. */
const FAILED_DEPENDENCY = 424;
const LONGEST_DETAIL = 300;

export const modelError = (code: string, message: string) => new AppError(FAILED_DEPENDENCY, code, message);

export const timedOut = ({ timeoutSeconds }: Connection) =>
  modelError(
    'model_timeout',
    `The model sent nothing for ${timeoutSeconds} seconds. A local one may still be loading: try again, or raise the time-out in Settings.`,
  );

export const cutShort = () =>
  modelError('stream_cut', "The answer was cut short: the model's server ended the stream early. Try again.");

export const notAModel = (connection: Connection) =>
  modelError(
    'model_bad_answer',
    `${shownAddress(connection)} does not answer as ${connection.provider === 'anthropic' ? "Anthropic's API" : 'an OpenAI-compatible server'} does. Check the provider and the address, which usually ends in /v1.`,
  );

function causesOf(error: unknown): unknown[] {
  return error instanceof Error && error.cause ? [error, ...causesOf(error.cause)] : [error];
}

/** `hasStarted` says whether any of the answer has arrived. Servers quote keys back, so their words are redacted. */
export function explain(
  error: unknown,
  connection: Connection,
  { hasStarted, redact }: { hasStarted: boolean; redact(text: string): string },
): AppError {
  const causes = causesOf(error);
  const own = causes.find((cause) => cause instanceof AppError);
  if (own) return own;
  const address = shownAddress(connection);
  const call = APICallError.isInstance(error) ? error : undefined;
  const status = call?.statusCode ?? 0;
  // An error inside the stream is plain JSON.
  const told =
    status >= 300
      ? `${call?.message} ${call?.responseBody ?? ''}`
      : isPlainObject(error) && !(error instanceof Error)
        ? JSON.stringify(error)
        : '';
  const words = isPlainObject(error) && typeof error.message === 'string' ? error.message : messageOf(error);
  const detail = redact(words || (call?.responseBody ?? '')).slice(0, LONGEST_DETAIL);

  if (status === 401 || status === 403 || /authentication_error|invalid.api.key/i.test(told)) {
    const cause = connection.key ? 'refused the API key. Check it' : 'needs an API key. Enter one';
    return modelError('model_key', `${address} ${cause} in Settings.`);
  }
  if (status === 429 || /rate.limit/i.test(told)) {
    const wait = Number(call?.responseHeaders?.['retry-after']);
    const when = wait > 0 ? `in ${Math.ceil(wait)} seconds` : 'in a moment';
    return new AppError(
      429,
      'model_rate_limit',
      `The provider's rate limit is reached. Try again ${when}. It says: ${detail}`,
    );
  }
  if (/not support tools|tools.{0,40}(not supported|requires? --)|tool.choice requires/i.test(told)) {
    return modelError(
      'model_no_tools',
      `The model "${connection.model}" cannot call tools. Choose another, or turn them off in Settings.`,
    );
  }
  if (/context.(length|size|window)|prompt is too long/i.test(told)) {
    return modelError(
      'model_context',
      "The question does not fit the model's context. Lower the context budget in Settings, or start a new conversation.",
    );
  }
  if (
    (status === 404 && /\bmodel\b/i.test(told)) ||
    /model.{0,80}(not.found|not exist)|(unknown|invalid) model/i.test(told)
  ) {
    return modelError(
      'model_unknown',
      `${address} has no model "${connection.model}". Check its name in Settings; with Ollama, pull it first.`,
    );
  }
  if (status === 404 || status === 405 || (status >= 300 && status < 400)) return notAModel(connection);
  if (told)
    return modelError('model_failed', `The model's server failed${status ? ` with status ${status}` : ''}: ${detail}`);
  // Only a broken connection has a system's error code.
  return hasStarted || causes.some(codeOf) ? cutShort() : notAModel(connection);
}

export function unreachable(connection: Connection, error: unknown): AppError {
  const reason = causesOf(error).map(codeOf).findLast(Boolean);
  return modelError(
    'model_unreachable',
    `Nothing answers at ${shownAddress(connection)}${reason ? ` (${reason})` : ''}. Check that the server runs, and its address in Settings.`,
  );
}
