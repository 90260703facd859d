import type { Rights } from './permissions';

export interface SignedInUser extends Rights {
  id: string;
  username: string;
  workspaces: string[];
}

export interface Session {
  token: string;
  user: SignedInUser;
}
