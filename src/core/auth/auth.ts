import { createHash, randomBytes } from 'node:crypto';
import type { Account } from '@shared/entities/account';
import { PERMISSION_NAMES, permissionsOf, permits, type Access, type Rights } from '@shared/accounts/permissions';
import { AppError } from '@shared/api/errors';
import type { Session, SignedInUser } from '@shared/accounts/session';
import type { Group } from '@shared/entities/group';
import { sameValue } from '@shared/values';
import { isDiskFull } from '../store/disk-space';
import type { Actor } from '../store/record-source';
import type { Store } from '../store/store';
import type { Table } from '../store/table';
import { openDirectory, sameEmail, type Directory } from './directory';
import { verifyPassword } from './passwords';
import { SignInLimit } from './sign-in-limit';

/** Its id is the token's digest, so the data folder holds nothing that signs anyone in. */
interface StoredSession {
  id: string;
  user: string;
  /** A digest of the password's hash: a new password ends every session. */
  passwordStamp: string;
  expires: number;
}

type Holder = Pick<Account, 'username' | 'type'>;

interface TokenSource {
  holderOf(token: string): Holder | undefined;
  named(username: string): Holder | undefined;
}

/** The ways in by which a person or a token acts. The others are the host's own: its commands, its timers, its code. */
const SIGNED_IN_WAYS = ['admin', 'api', 'assistant'];

const SESSION_MS = 30 * 24 * 3600_000;

export const newToken = () => randomBytes(32).toString('base64url');
export const digestOf = (text: string) => createHash('sha256').update(text).digest('base64url');

export function requireAccess(access: Access | undefined, user?: Rights): void {
  if (permits(access, user)) return;
  if (!user) throw new AppError(401, 'unauthenticated', 'Sign in first, and send "Authorization: Bearer TOKEN".');
  throw new AppError(403, 'forbidden', `The group "${user.type}" may not do this. Ask an admin.`);
}

export class Auth {
  private readonly webLimit = new SignInLimit();
  private readonly brokerLimit = new SignInLimit();
  /** Sign-ins from while the disk was full. They last until Wirebench stops. */
  private readonly unsaved = new Map<string, StoredSession>();
  private readonly listeners = new Set<(lostAccess: string[]) => void>();
  private readonly tokenSources = new Set<TokenSource>();
  /** Opens the first-admin form. It is only ever shown to whoever started the core. */
  readonly setupKey = newToken();

  private constructor(
    readonly directory: Directory,
    private readonly sessions: Table<StoredSession>,
  ) {
    directory.accounts.onChange(({ kind, item, before }) => {
      if (!before || (kind === 'update' && item.password === before.password && item.type === before.type)) return;
      // Otherwise a user brought back from the trash would find old tokens working.
      if (kind === 'delete') this.endSessions((session) => session.user === item.id).catch(() => {});
      this.announceAccessChange([item.id]);
    });
    directory.groups.onChange(({ item, before }) => {
      const rights = (group: Group) => [group.admin === true, permissionsOf(group)];
      if (!before || sameValue(rights(before), rights(item))) return;
      this.announceAccessChange(
        directory.accounts.all().flatMap((account) => (account.type === item.id ? [account.id] : [])),
      );
    });
  }

  static async open(store: Store): Promise<Auth> {
    return new Auth(await openDirectory(store), await store.table<StoredSession>('sessions'));
  }

  get needsSetup(): boolean {
    return !this.directory.accounts.all().some(this.directory.isAdmin);
  }

  /** Looked up afresh at each call, so a change of user or group counts at once. */
  userOf(token: string | undefined): SignedInUser | undefined {
    if (!token) return undefined;
    for (const source of this.tokenSources) {
      const holder = source.holderOf(token);
      if (holder) return this.describe(holder);
    }
    const id = digestOf(token);
    const session = this.sessions.get(id) ?? this.unsaved.get(id);
    const account = session && session.expires > Date.now() ? this.directory.accounts.get(session.user) : undefined;
    return account && digestOf(account.password) === session?.passwordStamp ? this.describe(account) : undefined;
  }

  /** With whose rights work goes on that has no token at hand, such as a job. They too are looked up afresh. */
  userBehind({ user: username, from }: Actor): SignedInUser | undefined {
    if (!SIGNED_IN_WAYS.includes(from))
      return { id: username, username, type: from, admin: true, permissions: PERMISSION_NAMES, workspaces: [] };
    const holder =
      this.directory.accounts.get(username) ??
      [...this.tokenSources].map((source) => source.named(username)).find(Boolean);
    return holder && this.describe(holder);
  }

  isAdmin(actor: Actor): boolean {
    return this.userBehind(actor)?.admin === true;
  }

  /** Lets tokens other than sessions sign in, as a member of a group. */
  addTokenSource(source: TokenSource): () => void {
    this.tokenSources.add(source);
    return () => this.tokenSources.delete(source);
  }

  /** The account, if the password is its own. Throws when the address has failed too often. */
  checkPassword(username: string, password: string, address: string): Promise<Account | undefined> {
    return this.webLimit.attempt(address, username.trim().toLowerCase(), () => this.verify(username, password));
  }

  /** The same for the broker. Its clients retry an old password for ever, so they have a count of their own. */
  checkBrokerPassword(username: string, password: string, address: string): Promise<Account | undefined> {
    const guess = digestOf(JSON.stringify([this.setupKey, username, password, this.findAccount(username)?.password]));
    return this.brokerLimit.attempt(address, username, () => this.verify(username, password), guess);
  }

  private async verify(username: string, password: string): Promise<Account | undefined> {
    const account = this.findAccount(username);
    const matches = await verifyPassword(password, account?.password);
    // The user may have been removed or changed while the hash was worked out.
    const current = this.findAccount(username);
    return matches && current?.password === account?.password ? current : undefined;
  }

  findAccount(username: string): Account | undefined {
    const { accounts } = this.directory;
    return accounts.get(username) ?? accounts.all().find((account) => sameEmail(account.id, username.trim()));
  }

  async startSession(account: Account): Promise<Session> {
    const token = newToken();
    const now = Date.now();
    const session = {
      id: digestOf(token),
      user: account.id,
      passwordStamp: digestOf(account.password),
      expires: now + SESSION_MS,
    };
    await this.sessions
      .commit((draft) => ({
        drop: [...draft.values()].flatMap(({ id, expires }) => (expires < now ? [id] : [])),
        put: [session],
      }))
      .catch((error: unknown) => (isDiskFull(error) ? this.unsaved.set(session.id, session) : Promise.reject(error)));
    return { token, user: this.describe(account) };
  }

  async endSession(token: string): Promise<void> {
    if (!this.unsaved.delete(digestOf(token))) await this.sessions.commit(() => ({ drop: [digestOf(token)] }));
    this.announceAccessChange([]);
  }

  /** For open connections, which must check their sign-in again. Names the users whose password or rights changed. */
  onAccessChange(listener: (usernames: string[]) => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  describe({ username, type }: Holder): SignedInUser {
    const group = this.directory.groups.get(type);
    const rights = { type, admin: group?.admin === true, permissions: permissionsOf(group) };
    return { id: username, username, ...rights, workspaces: group?.workspaces ?? [] };
  }

  private endSessions(test: (session: StoredSession) => boolean): Promise<void> {
    for (const session of this.unsaved.values()) if (test(session)) this.unsaved.delete(session.id);
    return this.sessions.commit((draft) => ({ drop: [...draft.values()].filter(test).map(({ id }) => id) }));
  }

  announceAccessChange(usernames: string[]): void {
    for (const listener of this.listeners) listener(usernames);
  }
}
