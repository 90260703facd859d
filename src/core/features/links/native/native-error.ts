import { AppError } from '@shared/api/errors';
import type { NativeProblem, NativeProblemCode } from '@shared/links/native-link';

/** Why a board is not reached. It is the caller's to mend, or the board's, so it is never a fault of the server. */
export class NativeError extends AppError {
  readonly problem: NativeProblem;

  /** `mac` is that of whatever answered, if it got as far as telling. */
  constructor(code: NativeProblemCode, message: string, mac?: string) {
    const isAboutKey = ['key_needed', 'wrong_key', 'not_encrypted'].includes(code);
    super(400, code, message, { fieldErrors: { [isAboutKey ? 'key' : 'address']: [message] } });
    this.problem = { code, message, mac };
  }
}
