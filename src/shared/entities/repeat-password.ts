import { invalidFields } from '../api/errors';
import type { Fields } from './entity';

/** Checks a form's repeated password, which is never sent. */
export function withoutRepeat({ repeatPassword, ...values }: Fields): Fields {
  if ((repeatPassword || '') !== (values.password || ''))
    throw invalidFields({ repeatPassword: ['Passwords do not match.'] });
  return values;
}
