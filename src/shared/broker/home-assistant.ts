import { z } from 'zod';

/** The broker account of the bridge. No device can have this name. */
export const HOME_ASSISTANT_ACCOUNT = 'home-assistant';

const host = z.string().regex(/^[\w.:-]+$/, 'Must be a host name or an IP address');

export const mosquittoRequestSchema = z.object({
  /** By which Mosquitto reaches Wirebench. By default the address for boards. */
  host: host.optional(),
  tls: z.boolean().default(false),
  listenOn: host.default('0.0.0.0'),
  /** Not 1883, which Wirebench has if both run on one computer. */
  listenPort: z.int().min(1).max(65_535).default(1884),
});

/** The sign-in is Home Assistant's, for a Mosquitto that is started from these files. */
export interface MosquittoSetUp {
  files: Record<string, string>;
  username: string;
  password: string;
  port: number;
}

export interface HomeAssistantStatus {
  isSetUp: boolean;
  isConnected: boolean;
  /** How many real boards' entities are announced on the broker. */
  entities: number;
}
