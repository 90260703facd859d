import { accountEntity, type Account } from '@shared/entities/account';
import { groupEntity, permissionsLabel, type Group } from '@shared/entities/group';
import { workspaceEntity } from '@shared/entities/workspace';
import { AppError } from '@shared/api/errors';
import type { Store } from '../store/store';
import { hashPassword } from './passwords';

const lastAdmin = (mend: string) =>
  new AppError(409, 'last_admin', `That would leave no admin, and nobody could sign in to undo it. ${mend}`);

export const sameEmail = (a: string, b: string) => a.toLowerCase() === b.toLowerCase();

/** Workspaces, groups and users, with the rule that one admin always remains. */
export async function openDirectory(store: Store) {
  const workspaces = await store.openCollection(workspaceEntity, {
    labels: ({ menu }) => ({ sections: Object.keys(menu) }),
  });
  let users = (): Account[] => [];

  const groups = await store.openCollection(groupEntity, {
    labels: (group) => ({ permissions: permissionsLabel(group) }),
    check({ before, after }, others) {
      if (!before?.admin || after?.admin) return;
      const hasMembers = (group: Group) => users().some((user) => user.type === group.id);
      if (hasMembers(before) && !others().some((group) => group.admin && hasMembers(group))) {
        throw lastAdmin('Put a user in another admin group first.');
      }
    },
  });

  const isAdmin = (account?: Account) => Boolean(account && groups.get(account.type)?.admin);
  const accounts = await store.openCollection(accountEntity, {
    labels: ({ from, lastLogin }) => ({ from, signedIn: lastLogin ? undefined : 'never' }),
    prepare: async (fields, { patch, previous }) => ({
      ...(fields.password === patch.password && { password: await hashPassword(fields.password) }),
      ...(!previous && { createdAt: new Date().toISOString() }),
    }),
    check({ before, after }, others) {
      if (!before && after && others().some((other) => sameEmail(other.id, after.id))) {
        throw new AppError(409, 'duplicate_id', 'This id already exists');
      }
      if (isAdmin(before) && !isAdmin(after) && !others().some(isAdmin))
        throw lastAdmin('Make another user an admin first.');
    },
  });
  users = () => accounts.all();

  return { workspaces, groups, accounts, isAdmin };
}

export type Directory = Awaited<ReturnType<typeof openDirectory>>;
