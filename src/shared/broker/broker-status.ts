/** A `board` signed in with the user name and password in its own file, which others may share. A `program` has a broker account. */
export type ClientRole = 'device' | 'board' | 'program' | 'admin' | 'member' | 'anonymous';

export interface BrokerAddress {
  host: string;
  port: number;
}

export interface BrokerClient {
  clientId: string;
  username: string;
  role: ClientRole;
  address: string;
  tls: boolean;
  since: number;
  subscriptions: string[];
}

/** Something that the broker turned down. Repeats are counted in one entry. */
export interface Refusal {
  username: string;
  address: string;
  reason: string;
  at: number;
  count: number;
}

export interface BrokerSummary {
  mode: 'embedded' | 'external';
  /** The address of this computer or of the external broker, as boards should be given it. */
  host: string;
  port: number;
  tlsPort?: number;
  /** The interface that the embedded broker listens on. */
  listensOn?: string;
  /** The external broker, without its credentials. */
  url?: string;
  /** This computer's addresses, likeliest first. */
  addresses: string[];
  running: boolean;
  problem?: string;
  /** Another program holds the port. */
  portInUse: boolean;
  allowAnonymous: boolean;
  retainedMessages: number;
}

export interface BrokerStatus extends BrokerSummary {
  clients: BrokerClient[];
  refusals: Refusal[];
}

export const addressText = ({ host, port }: BrokerAddress) => `${host}:${port}`;
