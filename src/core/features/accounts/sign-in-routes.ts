import { AppError, invalidFields } from '@shared/api/errors';
import type { Session } from '@shared/accounts/session';
import { digestOf } from '../../auth/auth';
import type { FeatureContext } from '../../feature';
import { unlessDiskFull } from '../../store/disk-space';

/** Signing in and out, and the first admin. */
export function addSignInRoutes(context: FeatureContext): void {
  const { auth, events } = context.services;
  const { accounts, groups, workspaces } = auth.directory;

  async function signIn(username: string, address: string): Promise<Session> {
    const actor = { user: username, from: 'admin' };
    const session = await auth.startSession(accounts.require(username));
    await unlessDiskFull(accounts.update(username, { lastLogin: new Date().toISOString() }, actor, { quiet: true }));
    events.record('auth/login/success', actor, { address });
    return session;
  }

  context.route('GET auth/status', ({ user }) => ({ needsSetup: auth.needsSetup, user: user ?? null }));

  context.route('POST auth/login', async ({ body, address }) => {
    const account = await auth.checkPassword(body.username, body.password, address);
    if (account) return signIn(account.id, address);
    // An unknown name is not logged: it may be a password typed in the wrong box.
    events.record(
      'auth/login/error',
      { user: auth.findAccount(body.username)?.id ?? 'unknown', from: 'admin' },
      { address },
    );
    throw new AppError(401, 'bad_credentials', 'The email or the password is wrong.');
  });

  let settingUp = false;
  context.route('POST auth/setup', async ({ body: { key, username, password }, address }) => {
    if (!auth.needsSetup || settingUp)
      throw new AppError(403, 'already_set_up', 'The first admin exists already. Sign in instead.');
    if (digestOf(key) !== digestOf(auth.setupKey)) {
      throw new AppError(
        403,
        'bad_setup_key',
        'This link is not the current one. Open the link that "wirebench serve" printed.',
      );
    }
    settingUp = true;
    try {
      const actor = { user: username, from: 'admin' };
      const all = workspaces.all().map(({ id }) => id);
      const group =
        groups.all().find(({ admin }) => admin) ??
        (await groups.create({ name: 'admins', admin: true, workspaces: all }, actor));
      await accounts.create({ username, password, type: group.id, from: 'setup' }, actor);
    } finally {
      settingUp = false;
    }
    return signIn(username, address);
  });

  context.route('POST auth/logout', async ({ token, actor, address }) => {
    await auth.endSession(token!);
    events.record('auth/logout', actor, { address });
  });

  context.route('POST auth/password', async ({ body, user, actor, address }) => {
    const account = await auth.checkPassword(user!.id, body.current, address);
    if (!account) throw invalidFields({ current: ['This is not your current password'] });
    await accounts.update(account.id, { password: body.password }, actor);
    return auth.startSession(accounts.require(account.id));
  });
}
