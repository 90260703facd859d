import type { Aedes, AedesOptions, AuthenticateError, Client } from 'aedes';
import { messageOf } from '@shared/api/errors';
import type { BrokerClient } from '@shared/broker/broker-status';
import { isSimulatedClient } from '@shared/simulations/simulation';
import type { CertificateSource } from '../tls/certificates';
import { isCoreTopic, type Identity } from './access-rules';
import type { BrokerSettings } from './broker-settings';
import type { BusMessage, PublishOptions } from './bus';
import { ClientAccess, identityOf, ownerOf } from './client-access';
import { Connection } from './connection';
import { DeviceConnections } from './device-connections';
import { Emitter } from './emitter';
import { Listeners } from './listeners';
import { LoneAedes } from './lone-aedes';
import { RetainedMessages } from './retained-messages';
import { sessionIdOf, Sessions, SUBSCRIPTIONS_PER_CLIENT, userOfSession } from './sessions';
import { TopicCache } from './topic-cache';
import type { Sender, Transport, TransportContext } from './transport';
import { Wills } from './wills';

const NOT_AUTHORIZED = 5;
const SIGN_IN_MS = 10_000;

const connectionOf = (client: Client) => client.conn as Connection;

const originOf = (sender: Sender): BusMessage['from'] =>
  typeof sender === 'string' ? 'user' : sender.simulated ? 'simulation' : 'board';

/** Aedes, with sign-in, access rules, limits and sessions that outlive the process. */
export class EmbeddedBroker implements Transport {
  readonly retained: RetainedMessages;
  private readonly sessions: Sessions;
  private readonly wills: Wills;
  private readonly devices: DeviceConnections;
  private readonly access: ClientAccess;
  private readonly aedes: Aedes;
  private readonly listeners: Listeners;
  /** One string for each topic: a fresh one would be hashed and compared anew in every table that it is looked up in. */
  private readonly topics = new TopicCache((topic) => topic);
  private readonly signedIn = new Map<string, Set<Client>>();

  private constructor(
    private readonly context: TransportContext,
    private readonly settings: BrokerSettings,
  ) {
    this.access = new ClientAccess(context, settings.allowAnonymous);
    this.retained = new RetainedMessages(context.state);
    this.wills = new Wills(context.state, this.retained);
    this.devices = new DeviceConnections(context.devices, context.boards, this.wills);
    this.sessions = new Sessions(context.state, this.retained, (sessionId, filter) =>
      this.access.mayResume(userOfSession(sessionId), filter),
    );
    this.aedes = new LoneAedes({
      persistence: this.sessions,
      mq: new Emitter(),
      // With an emitter of our own, this only lifts the limit on a connection's listeners.
      concurrency: 0,
      connectTimeout: SIGN_IN_MS,
      maxClientsIdLength: 256,
      queueLimit: 1000,
      preConnect: (client, { will }, done) => {
        connectionOf(client).will = will;
        done(null, true);
      },
      authenticate: this.authenticate,
      authorizePublish: this.authorizePublish,
      authorizeSubscribe: this.authorizeSubscribe,
      authorizeForward: (client, packet) => {
        const { identity, devices } = connectionOf(client);
        const isAllowed = this.access.mayHear(identity!, packet.topic);
        return isAllowed && !this.devices.isOutOfPlay(devices.get(identity!.username)) ? packet : null;
      },
      published: (packet, client, done) => {
        const { topic } = packet;
        const payload = packet.payload as Buffer;
        if (topic[0] !== '$' && !isCoreTopic(topic) && !('isDelivered' in packet)) {
          const sender = client ? this.devices.senderOf(connectionOf(client), topic, payload) : 'user';
          const clears = packet.retain && payload.length === 0;
          context.deliver({ topic, payload, retained: false, from: originOf(sender), clears: clears || undefined });
        }
        done();
      },
    });
    this.aedes.on('connectionError', (client, error) => {
      if ('errorCode' in error && error.errorCode === 1) {
        this.refuse(connectionOf(client), 'Asked for MQTT 5. The built-in broker speaks MQTT 3.1 and 3.1.1');
      }
    });
    // Aedes is silent about the subscriptions of a resumed session.
    this.aedes.on('subscribe', (subscriptions, client) => {
      const { filters, devices } = connectionOf(client);
      for (const { topic } of subscriptions) if (filters.has(topic)) filters.set(topic, true);
      for (const device of devices.values()) context.devices.current?.onSubscription(device);
    });
    this.aedes.on('unsubscribe', (filters, client) =>
      filters.forEach((filter) => connectionOf(client).filters.delete(filter)),
    );
    this.listeners = new Listeners(context.log, (socket, tls) =>
      this.aedes.handle(new Connection(socket, tls, (connection, reason) => this.refuse(connection, reason))),
    );
  }

  static async start(
    context: TransportContext,
    settings: BrokerSettings,
    listen: boolean,
    certificate?: CertificateSource,
  ): Promise<EmbeddedBroker> {
    const broker = new EmbeddedBroker(context, settings);
    await broker.aedes.listen();
    if (listen) await broker.listeners.open(settings, certificate);
    return broker;
  }

  get running() {
    return this.listeners.port !== undefined;
  }

  get problem() {
    return this.listeners.problem;
  }

  get portInUse() {
    return this.listeners.portInUse;
  }

  get port() {
    return this.listeners.port ?? this.settings.port;
  }

  get tlsPort() {
    return this.listeners.tlsPort;
  }

  async publish(topic: string, payload: Buffer, { retain = false, qos = 0 }: PublishOptions): Promise<void> {
    if (!isCoreTopic(topic)) await this.context.store.current?.(topic, payload, retain, 'user');
    if (this.aedes.closed) return;
    await new Promise<void>((resolve, reject) =>
      this.aedes.publish({ cmd: 'publish', topic, payload, qos, retain, dup: false }, (error) =>
        error ? reject(error) : resolve(),
      ),
    );
  }

  forward(topic: string, payload: Buffer, { retain = false, qos = 0 }: PublishOptions): Promise<boolean> {
    if (this.aedes.closed) return Promise.resolve(false);
    const packet = { cmd: 'publish' as const, topic, payload, qos, retain, dup: false, isDelivered: true };
    return new Promise((resolve) => this.aedes.publish(packet, (error) => resolve(!error)));
  }

  clients(): BrokerClient[] {
    return [...this.signedIn.values()].flatMap((clients) =>
      [...clients].map((client) => {
        const { clientId, identity, address, tls, since, filters } = connectionOf(client);
        const { role, username } = identity!;
        return { clientId, role, username, address, tls, since, subscriptions: [...filters.keys()] };
      }),
    );
  }

  disconnectUser(username: string): void {
    const user = identityOf(username).username;
    for (const client of this.signedIn.get(user) ?? []) client.close();
    this.sessions.forgetUser(user);
  }

  async close(): Promise<void> {
    await Promise.all([new Promise<void>((resolve) => this.aedes.close(resolve)), this.listeners.close()]);
  }

  private refuse({ identity, address }: Connection, reason: string, username = identity?.username ?? ''): Error {
    this.context.refusals.add(username, address, reason);
    return new Error(reason);
  }

  private readonly authenticate: AedesOptions['authenticate'] = async (client, username, password, done) => {
    const connection = connectionOf(client);
    const secret = Buffer.from(password ?? []);
    const identity = await this.access.identify(username ?? '', secret);
    const reason = await this.access.signInRefusal(identity, secret, connection.address);
    if (reason) {
      const error = this.refuse(connection, reason, identity.username);
      return done(Object.assign(error, { returnCode: NOT_AUTHORIZED }) as AuthenticateError, false);
    }
    connection.identity = identity;
    connection.clientId = client.id;
    client.id = sessionIdOf(ownerOf(identity), client.id);
    if (!connection.destroyed) this.track(client, connection, identity);
    done(null, true);
  };

  private track(client: Client, connection: Connection, identity: Identity): void {
    const { role, username } = identity;
    const { will, clientId } = connection;
    const clients = this.signedIn.get(ownerOf(identity)) ?? new Set();
    this.signedIn.set(ownerOf(identity), clients.add(client));
    const isSimulated = role === 'device' && isSimulatedClient(clientId);
    // What was queued for an earlier simulation, or for the real board meanwhile, is not for this one.
    if (isSimulated) this.sessions.forget(client.id);
    else if (will?.retain && this.access.mayPublish(identity, will.topic))
      connection.once('close', this.wills.keep(will));
    if (role === 'device') this.devices.open(connection, username);
    connection.once('close', () => {
      clients.delete(client);
      if (clients.size === 0) this.signedIn.delete(ownerOf(identity));
    });
  }

  /** Aedes acknowledges a message as soon as this allows it, so this is where it is stored. */
  private readonly authorizePublish: AedesOptions['authorizePublish'] = (client, packet, done) => {
    if (!client) return done(new Error('The client has gone'));
    const connection = connectionOf(client);
    const topic = (packet.topic = this.topics.get(packet.topic));
    const payload = packet.payload as Buffer;
    if (!connection.identity) return done(new Error('The client has not signed in'));
    if (!this.access.mayPublish(connection.identity, topic)) {
      const refusal = this.refuse(connection, `May not publish to ${topic}`);
      if (!['board', 'program'].includes(connection.identity.role)) return done(refusal);
      // It was not made for this broker, and would send the same again. Aedes can only close the connection, so the
      // message goes nowhere.
      Object.assign(packet, { topic: '$dropped', retain: false });
      return done();
    }
    if (packet.retain && !this.retained.hasRoomFor(topic, payload)) {
      this.refuse(connection, 'Has too many retained messages; new ones are delivered but not retained');
    }
    const isResent = packet.qos === 2 && this.sessions.hasIncoming(client, packet);
    const sender = this.devices.senderOf(connection, topic, payload);
    const pass = (error?: unknown) => {
      const refusal = error ? this.refuse(connection, `A message could not be stored: ${messageOf(error)}`) : undefined;
      // Nothing was promised for QoS 0, and a board that is thrown off can no longer be watched or controlled.
      if (refusal && packet.qos > 0) return done(refusal);
      if (packet.retain && originOf(sender) === 'simulation') {
        packet.retain = false;
        if (!this.devices.isOutOfPlay(sender)) this.retained.set({ topic, payload, qos: packet.qos, simulated: true });
      }
      done();
    };
    // At shutdown the store has gone before the wills go out.
    if (isResent || (client.closed && !this.context.store.current)) return pass();
    this.context.store.use((store) =>
      connection.messageOrder.after(store(topic, payload, packet.retain, sender), pass),
    );
  };

  private readonly authorizeSubscribe: AedesOptions['authorizeSubscribe'] = (client, subscription, done) => {
    const connection = connectionOf(client);
    const { identity } = connection;
    if (!identity || !this.access.maySubscribe(identity, subscription.topic)) {
      this.refuse(connection, `May not subscribe to ${subscription.topic}`);
    } else if (connection.filters.size >= SUBSCRIPTIONS_PER_CLIENT && !connection.filters.has(subscription.topic)) {
      this.refuse(connection, `Has more than ${SUBSCRIPTIONS_PER_CLIENT} subscriptions`);
    } else {
      if (!connection.filters.has(subscription.topic)) connection.filters.set(subscription.topic, false);
      return done(null, subscription);
    }
    done(null, null);
  };
}
