import { api } from './client';
import { queryClient } from './queries';
import { setToken } from './session';

export async function signOut(): Promise<void> {
  await api.post('auth/logout').finally(() => setToken(undefined));
  queryClient.removeQueries({ type: 'inactive' });
}
