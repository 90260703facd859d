import { tokenEntity, type ApiToken } from '../../entities/token';
import { crudRoutes } from '../entity-routes';
import { answer } from '../route-spec';

/** `token` is there only in the answer that made it. */
export const tokenRoutes = crudRoutes(tokenEntity, answer<ApiToken & { token?: string }>());
