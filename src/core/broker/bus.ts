export interface BusMessage {
  topic: string;
  payload: Buffer;
  /** A replay of the broker's retained value, not a fresh message. */
  retained: boolean;
  /** When the replayed message came, if that was seen. */
  retainedAt?: number;
  /** It is empty, and was published to remove the topic's retained value. */
  clears?: true;
  /** Who published it, where the broker knows. A `user` is also a task, or Wirebench itself. */
  from?: 'board' | 'simulation' | 'user';
}

export interface PublishOptions {
  retain?: boolean;
  qos?: 0 | 1;
}

/** Publish and subscribe, over the embedded broker or an external one. */
export interface Bus {
  publish(topic: string, payload: string | Buffer, options?: PublishOptions): Promise<void>;
  /** Replays retained messages, then delivers live ones. Returns the function that ends the subscription. */
  subscribe(filter: string, listener: (message: BusMessage) => void, options?: { replay?: boolean }): () => void;
}
