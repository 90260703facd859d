import { mayDiscard } from '../ui/unsaved-work';
import { api } from './client';
import { setToken } from './session';

export async function signOut(): Promise<void> {
  if (await mayDiscard()) await api('POST auth/logout').finally(() => setToken(undefined));
}
