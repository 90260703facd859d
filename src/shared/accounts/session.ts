export interface SignedInUser {
  id: string;
  username: string;
  /** The name of the user's group. */
  type: string;
  admin: boolean;
  workspaces: string[];
}

export interface Session {
  token: string;
  user: SignedInUser;
}
