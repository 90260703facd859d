import { randomUUID } from 'node:crypto';
import type { RetainedMessages } from './retained-messages';
import type { StateFile } from './state-file';

export interface Will {
  topic: string;
  payload: Buffer | string;
  qos?: number;
  retain?: boolean;
}

interface StoredWill {
  topic: string;
  payload: string;
  qos: number;
  /** It is carried out only while the topic holds this. */
  replaces?: string;
}

const KEY = 'will:';

/** The retained wills of open connections. A crash ends those connections with nobody there to publish them. */
export class Wills {
  /** Carries out those that the last run left. */
  constructor(
    private readonly state: StateFile,
    retained: RetainedMessages,
  ) {
    for (const [id, { topic, payload, qos, replaces }] of state.under<StoredWill>(KEY)) {
      if (replaces === undefined || retained.get(topic)?.payload.toString() === replaces)
        retained.set({ topic, payload: Buffer.from(payload, 'base64'), qos });
      state.delete(KEY + id);
    }
  }

  /** Keeps the will until the function that it returns is called. */
  keep({ topic, payload, qos = 0 }: Will, replaces?: string): () => void {
    const key = KEY + randomUUID();
    this.state.set(key, (): StoredWill => ({ topic, payload: Buffer.from(payload).toString('base64'), qos, replaces }));
    return () => this.state.delete(key);
  }
}
