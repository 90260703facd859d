import { z } from 'zod';
import type { Session, SignedInUser } from '../../accounts/session';
import { accountEntity, emailSchema, passwordSchema } from '../../entities/account';
import { groupEntity } from '../../entities/group';
import { tokenEntity, type ApiToken } from '../../entities/token';
import { workspaceEntity, type Workspace } from '../../entities/workspace';
import { crudRoutes } from '../entity-routes';
import { answer, defineRoutes } from '../route-spec';

const typed = z.string().max(1000);

export const accountRoutes = defineRoutes({
  ...crudRoutes(accountEntity),
  ...crudRoutes(groupEntity),
  ...crudRoutes(workspaceEntity),
  'POST workspaces/:id/starter-menu': {
    summary: "Replace a workspace's menu by the starter menu, keeping its links to pages",
    answer: answer<Workspace>(),
  },
  // The token itself is given once, when it is made.
  ...crudRoutes(tokenEntity, answer<ApiToken & { token?: string }>()),
  'GET auth/status': {
    summary: 'Who is signed in, and whether the first admin is still to be made',
    access: 'public',
    answer: answer<{ needsSetup: boolean; user: SignedInUser | null }>(),
  },
  'POST auth/login': {
    summary: 'Sign in',
    access: 'public',
    shortBody: true,
    body: z.object({ username: typed, password: typed }),
    answer: answer<Session>(),
  },
  'POST auth/setup': {
    summary: 'Make the first admin, with the key of the one-time link',
    access: 'public',
    shortBody: true,
    body: z.object({ key: typed, username: emailSchema, password: passwordSchema }),
    answer: answer<Session>(),
  },
  'POST auth/logout': { summary: 'End this sign-in', access: 'user' },
  'POST auth/password': {
    summary: 'Change your own password; every old token ends, and a new one is given',
    access: 'user',
    body: z.object({ current: typed, password: passwordSchema }),
    answer: answer<Session>(),
  },
});
