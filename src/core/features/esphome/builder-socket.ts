import { once } from 'node:events';
import { WebSocket } from 'ws';
import { z } from 'zod';
import { messageOf } from '@shared/api/errors';
import { BuildError, unavailable } from './build-error';
import type { EsphomeSettings } from './settings';

const ANSWER_TIMEOUT = 30_000;
const PING_EVERY = 30_000;

const greetingSchema = z.object({ esphome_version: z.string(), requires_auth: z.boolean().default(false) });
const messageSchema = z.object({
  message_id: z.string(),
  result: z.unknown().optional(),
  error_code: z.string().optional(),
  details: z.string().optional(),
  event: z.string().optional(),
  data: z.unknown().optional(),
});
type Message = z.output<typeof messageSchema>;

export const unreachable = (url: string, cause: string) =>
  new BuildError({ kind: 'network', message: `The Device Builder at ${url} cannot be reached.`, hint: cause });

/** Keeps any path, for a Device Builder behind a proxy. */
export const builderAddress = (base: string, path: string) => new URL(path, base.replace(/\/*$/, '/'));

/** A signed-in connection to an ESPHome Device Builder. */
export class BuilderSocket {
  esphomeVersion = '';
  private readonly listeners = new Map<string, (message: Message) => void>();
  private readonly lost: Promise<never>;
  private lastId = 0;

  private constructor(
    private readonly socket: WebSocket,
    url: string,
  ) {
    let cause = 'It closed the connection.';
    let alive = true;
    // A build can be silent for minutes, so only pings tell a busy builder from a vanished one.
    const pings = setInterval(() => {
      if (!alive) return socket.terminate();
      alive = false;
      socket.ping();
    }, PING_EVERY);
    socket.on('pong', () => (alive = true)).on('error', (error) => (cause = messageOf(error)));
    this.lost = new Promise((_, reject) => socket.on('close', () => reject(unreachable(url, cause))));
    this.lost.catch(() => clearInterval(pings));
    socket.on('message', (frame) => {
      const { data: message } = messageSchema.safeParse(parseOrNothing(frame));
      if (message) this.listeners.get(message.message_id)?.(message);
    });
  }

  static async open({ builderUrl, builderUsername, builderPassword }: EsphomeSettings): Promise<BuilderSocket> {
    if (!builderUrl) throw unavailable('No Device Builder is set.', 'Give its address under Settings.');
    const socket = new WebSocket(builderAddress(builderUrl, 'ws'), { handshakeTimeout: 5000 });
    const builder = new BuilderSocket(socket, builderUrl);
    try {
      const [frame] = await once(socket, 'message', { signal: AbortSignal.timeout(10_000) }).catch((error: unknown) => {
        throw unreachable(builderUrl, messageOf(error));
      });
      const { data: greeting } = greetingSchema.safeParse(parseOrNothing(frame));
      if (!greeting) throw unavailable(`${builderUrl} is not an ESPHome Device Builder.`);
      builder.esphomeVersion = greeting.esphome_version;
      if (greeting.requires_auth)
        await builder.call('auth/login', { username: builderUsername, password: builderPassword });
      return builder;
    } catch (error) {
      socket.terminate();
      throw error;
    }
  }

  call(command: string, args: object): Promise<unknown> {
    const timer = setTimeout(() => this.socket.terminate(), ANSWER_TIMEOUT);
    return this.send(command, args, (message, finish) => finish(message.result)).finally(() => clearTimeout(timer));
  }

  /** Streams a job's output, and gives its result. */
  follow(job: string, onOutput: (text: string) => void): Promise<unknown> {
    return this.send('firmware/follow_job', { job_id: job }, ({ event, data }, finish) => {
      if (event === 'output') onOutput(String(data));
      if (event === 'result') finish(data);
    });
  }

  close(): void {
    this.socket.terminate();
  }

  private send(command: string, args: object, onMessage: (message: Message, finish: (value: unknown) => void) => void) {
    const id = String(++this.lastId);
    const answer = new Promise((resolve, reject) => {
      this.listeners.set(id, (message) => {
        if (!message.error_code) return onMessage(message, resolve);
        const refused = command === 'auth/login' ? 'the user name or password' : command;
        reject(unavailable(`The Device Builder refused ${refused}.`, message.details));
      });
    });
    this.socket.send(JSON.stringify({ command, message_id: id, args }));
    return Promise.race([answer, this.lost]);
  }
}

function parseOrNothing(frame: unknown): unknown {
  try {
    return JSON.parse(String(frame));
  } catch {
    return undefined;
  }
}
