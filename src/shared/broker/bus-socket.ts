/** The websocket that carries bus messages to a page, as JSON frames. */
export const BUS_SOCKET_PATH = '/adminapi/v1/bus';

/** The close code for a sign-in that is missing, expired or revoked, or whose rights have changed. */
export const BUS_SOCKET_REFUSED = 4401;

/** Each frame from the page replaces its set of subscriptions. */
export interface BusSocketRequest {
  token: string;
  filters: string[];
}

export interface LiveMessage {
  topic: string;
  payload: string;
  /** The payload was not text. */
  encoding?: 'base64';
  /** Arrival at the core, or the time of a replay, in milliseconds since 1970. */
  at: number;
  /** A replay of the broker's retained value, not a fresh message. */
  retained: boolean;
  /** When the replayed message first came, if that was seen. */
  retainedAt?: number;
  /** Whether a simulation sent it, where the broker knows that it came from a device. */
  simulated?: boolean;
}

/** What arrived under one filter since the last frame. */
export interface BusSocketBatch {
  filter: string;
  messages: LiveMessage[];
  /** Left out because the page could not keep up. */
  skipped: number;
}
