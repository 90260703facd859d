import type { Logger } from 'pino';
import type { Rights } from '@shared/accounts/permissions';
import type { BrokerClient } from '@shared/broker/broker-status';
import type { DeviceTopic } from './access-rules';
import type { BusMessage, PublishOptions } from './bus';
import type { TopicFilters } from './program-rules';
import type { Refusals } from './refusals';
import type { RetainedMessages } from './retained-messages';
import type { LateDependency } from './late-dependency';
import type { StateFile } from './state-file';

/** One connection of a device: its real board, or a simulation in its place. */
export interface DeviceConnection {
  readonly name: string;
  simulated: boolean;
  /** It is not the board's, but a link's that speaks for the board. */
  readonly standsIn?: true;
  /** Whether the topic would reach it. `afresh` leaves out the subscriptions that came with a resumed session. */
  isSubscribedTo(topic: string, afresh: boolean): boolean;
}

/** Who published a message. An external broker does not say, so there only Wirebench's own are known. */
export type Sender = DeviceConnection | 'user' | 'unknown';

/** What the devices feature tells the broker, and hears from it. */
export interface DeviceGate {
  /** Why the device may not sign in, or nothing if it may. */
  refusalOf(name: string, password: Buffer): string | undefined;
  exists(name: string): boolean;
  isSimulating(name: string): boolean;
  /** Nothing for a topic that is no device's. */
  topicOf(topic: string): DeviceTopic | undefined;
  onConnection(connection: DeviceConnection, isOpen: boolean): void;
  onSubscription(connection: DeviceConnection): void;
}

/** What the relay feature tells the built-in broker of boards that sign in as their own files say. */
export interface BoardGate {
  /** The id of that sign-in, if some file has it. */
  signIn(username: string, password: Buffer): Promise<string | undefined>;
  hasUser(username: string): boolean;
  mayUse(signIn: string, topic: string, use: 'write' | 'read'): boolean;
  maySubscribe(signIn: string, filter: string): boolean;
  /** The device that a connection is the own one of if it publishes this. Nothing for a board that is relayed. */
  speakerOf(topic: string, payload: Buffer): string | undefined;
  /** Where such a device's board listens for one of its usual topics. */
  listeningTopicOf(topic: string): string;
}

/** The broker accounts. They are asked for each message, so a change counts at once. */
export interface ProgramGate {
  admits(name: string, password: Buffer): boolean;
  filtersOf(name: string): TopicFilters | undefined;
}

/** Gets each fresh message before anyone else. It is acknowledged and forwarded once the promise, if any, resolves. */
export type MessageStore = (
  topic: string,
  payload: Buffer,
  retain: boolean,
  sender: Sender,
) => Promise<unknown> | undefined;

export interface TransportContext {
  log: Logger;
  state: StateFile;
  refusals: Refusals;
  devices: LateDependency<DeviceGate>;
  boards: LateDependency<BoardGate>;
  programs: LateDependency<ProgramGate>;
  store: LateDependency<MessageStore>;
  checkUser(username: string, password: string, address: string): Promise<Rights | undefined>;
  /** Hands a message to the bus's subscribers. */
  deliver(message: BusMessage): void;
}

/** What the bus runs over: the embedded broker, or a connection to an external one. */
export interface Transport {
  readonly retained: RetainedMessages;
  readonly running: boolean;
  readonly problem?: string;
  readonly portInUse?: boolean;
  readonly port: number;
  readonly tlsPort?: number;
  /** The message comes back through `deliver`, unless its topic is one of the core's own. */
  publish(topic: string, payload: Buffer, options: PublishOptions): Promise<void>;
  /** For a message that the core has stored and delivered itself. Says whether the broker took it. */
  forward(topic: string, payload: Buffer, options: PublishOptions): Promise<boolean>;
  clients(): BrokerClient[];
  disconnectUser(username: string): void;
  close(): Promise<void>;
}
