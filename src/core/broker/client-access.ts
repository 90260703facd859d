import { permits } from '@shared/accounts/permissions';
import { AppError, messageOf } from '@shared/api/errors';
import { mayHear, mayPublish, mayRead, type Identity } from './access-rules';
import type { LateDependency } from './late-dependency';
import { programMayHear, programMayPublish, programMaySubscribe, programOf, programOwner } from './program-rules';
import type { TransportContext } from './transport';

/** People sign in by email, and a device's name cannot hold an `@`. Their sign-in tells whether they are admins. */
export function identityOf(username: string): Identity {
  if (username.includes('@')) return { role: 'admin', username: username.toLowerCase() };
  return { role: username === '' ? 'anonymous' : 'device', username };
}

/** Whose a connection and its session are. A board's subscriptions are not kept: ESPHome makes them anew each time. */
export const ownerOf = ({ role, signIn, username }: Identity) =>
  role === 'program' ? programOwner(username) : (signIn ?? username);

const filled = <Gate>(gate: LateDependency<Gate>) => gate.current ?? new Promise<Gate>((resolve) => gate.use(resolve));

/** Who a client of the built-in broker is, and whose rules say what it may do. */
export class ClientAccess {
  constructor(
    private readonly context: TransportContext,
    private readonly allowsAnonymous: boolean,
  ) {}

  /** A file's user name may be anything, also a device's name or an email, so its password decides. */
  async identify(username: string, password: Buffer): Promise<Identity> {
    if (!username) return identityOf(username);
    if ((await filled(this.context.programs)).admits(username, password)) return { role: 'program', username };
    const signIn = await (await filled(this.context.boards)).signIn(username, password);
    return signIn ? { role: 'board', username, signIn } : identityOf(username);
  }

  /** Also gives an account's identity its rights. */
  async signInRefusal(identity: Identity, password: Buffer, address: string): Promise<string | undefined> {
    const { role, username } = identity;
    if (role === 'anonymous') return this.allowsAnonymous ? undefined : 'Gave no user name or password';
    if (role === 'board' || role === 'program') return undefined;
    if (role === 'device') {
      const gate = await filled(this.context.devices);
      if (gate.exists(username)) return gate.refusalOf(username, password);
      if (this.filtersOf(username)) return 'Wrong password for this broker account';
      const isFiles = this.context.boards.current?.hasUser(username);
      return isFiles ? 'Wrong password. No file with this user name has it' : gate.refusalOf(username, password);
    }
    try {
      const rights = await this.context.checkUser(username, password.toString(), address);
      if (!permits('viewDevices', rights)) return 'Wrong email or password, or its group may not see devices';
      Object.assign(identity, { role: rights?.admin ? 'admin' : 'member', rights });
      return undefined;
    } catch (error) {
      if (!(error instanceof AppError)) this.context.log.error(error, 'An MQTT sign-in could not be checked');
      return messageOf(error);
    }
  }

  /** A will's topic reaches us unchecked. */
  mayPublish(identity: Identity, topic: string): boolean {
    const { devices, boards } = this.context;
    if (/[+#]/.test(topic)) return false;
    if (identity.role === 'program') return programMayPublish(this.filtersOf(identity.username), topic);
    if (identity.signIn) return boards.current?.mayUse(identity.signIn, topic, 'write') ?? false;
    return mayPublish(identity, topic, devices.current);
  }

  maySubscribe(identity: Identity, filter: string): boolean {
    if (identity.role === 'program') return programMaySubscribe(this.filtersOf(identity.username), filter);
    if (identity.signIn) return this.context.boards.current?.maySubscribe(identity.signIn, filter) ?? false;
    return mayRead(identity, filter);
  }

  /** Whether a subscription is kept with its owner's session. */
  mayResume(owner: string, filter: string): boolean {
    const program = programOf(owner);
    return program ? programMaySubscribe(this.filtersOf(program), filter) : mayRead(identityOf(owner), filter);
  }

  mayHear(identity: Identity, topic: string): boolean {
    const { devices, boards } = this.context;
    if (identity.role === 'program') {
      // Without the devices, as at shutdown, any topic may be a secret one.
      const isSecret = !devices.current || devices.current.topicOf(topic)?.isSecret === true;
      return programMayHear(this.filtersOf(identity.username), topic, isSecret);
    }
    if (identity.signIn) return boards.current?.mayUse(identity.signIn, topic, 'read') ?? false;
    return mayHear(identity, topic, devices.current);
  }

  private filtersOf(name: string) {
    return this.context.programs.current?.filtersOf(name);
  }
}
