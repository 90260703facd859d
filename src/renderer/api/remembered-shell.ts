import { dehydrate, hydrate, type DehydratedState, type Query } from '@tanstack/react-query';
import { version } from '../../../package.json';
import { apiUrl } from '@shared/api/address';
import { AUTH_STATUS, queryClient } from './queries';
import { useSession } from './session';

const KEY = 'wirebench.shell';
const ADDRESSES = [AUTH_STATUS, apiUrl('workspaces', { all: true, orderBy: 'name' }), apiUrl('menus')];

const isOfShell = ({ queryKey, state }: Query) =>
  ADDRESSES.includes(queryKey[0] as string) && state.status === 'success';

/**
 * The desktop's page is ready before its core. So it draws the shell from the last answers to who is signed in and what
 * their menu is, and asks for both again at once. No record is kept, and signing out forgets all.
 */
export function rememberShell(): void {
  try {
    const saved = JSON.parse(localStorage.getItem(KEY) ?? '{}') as { version?: string; state?: DehydratedState };
    if (saved.version === version && saved.state && useSession.getState().token) hydrate(queryClient, saved.state);
    void queryClient.invalidateQueries();
  } catch {
    // The page then waits for the core.
  }
  queryClient.getQueryCache().subscribe((event) => {
    if (event.type !== 'updated' || event.action.type !== 'success' || !isOfShell(event.query as Query)) return;
    if (!useSession.getState().token) return localStorage.removeItem(KEY);
    const state = dehydrate(queryClient, {
      shouldDehydrateQuery: (query) => isOfShell(query) && query.isActive(),
      shouldDehydrateMutation: () => false,
    });
    localStorage.setItem(KEY, JSON.stringify({ version, state }));
  });
}
