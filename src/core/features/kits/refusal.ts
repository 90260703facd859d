import { AppError } from '@shared/api/errors';

export const kitRefusal = (code: string, cause: string, status = 400) =>
  new AppError(status, code, `This kit cannot be imported: ${cause}. Nothing was changed.`);

export const badKit = (cause: string) => kitRefusal('bad_kit', cause);
