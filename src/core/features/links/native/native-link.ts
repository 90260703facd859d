import { setTimeout as sleep } from 'node:timers/promises';
import { DEVICE_ENDPOINTS } from '@shared/links/device-event';
import type { NativeProblem } from '@shared/links/native-link';
import type { Mirror, Mirrors } from '../mirrors';
import type { NativeConnection, NativeTarget } from './connection';
import { NativeError } from './native-error';

export interface NativeLinkOwner {
  /** To be tried in this order. */
  targets(): NativeTarget[];
  /** Resolves when it may try, so that a fleet's links do not all start at once. */
  turn(signal: AbortSignal): Promise<unknown>;
  /** Why the board that answers is not the device's. With a wrong key, only its MAC is known. */
  refusalOf(address: string, board: { mac: string; name?: string }): NativeError | undefined;
  sleeps(): boolean;
  /** Before anything is published. */
  onReached(connection: NativeConnection): void;
  onChange(): void;
}

const WAIT_MS = { first: 500, longest: 30_000, forSleeper: 2000 };
/** One that drops sooner goes on backing off. */
const STEADY_MS = 10_000;

/** The library is loaded by the first call. */
export async function connectNatively(target: NativeTarget, signal?: AbortSignal): Promise<NativeConnection> {
  return (await import('./connection')).NativeConnection.open(target, signal);
}

/** A sleeper is awake for moments, which a long wait would miss. The jitter parts boards that dropped together. */
export const waitAfter = (failures: number, sleeps: boolean, random = Math.random()) =>
  Math.min(WAIT_MS.first * 2 ** failures, sleeps ? WAIT_MS.forSleeper : WAIT_MS.longest) * (0.75 + random / 4);

/** Keeps one device connected over the native API, and stands in for it on the bus. */
export class NativeLink {
  connection?: NativeConnection;
  problem?: NativeProblem;
  /** It has been connected, or has failed to be. */
  hasTried = false;
  private readonly stopping = new AbortController();
  private waiting = new AbortController();
  private mirror?: Mirror;
  private readonly running: Promise<void>;

  /** `first` is a connection to begin with. */
  constructor(
    readonly name: string,
    private readonly mirrors: Mirrors,
    private readonly owner: NativeLinkOwner,
    first?: NativeConnection,
  ) {
    this.running = this.run(first);
  }

  /** Ends its wait, or the try that is under way. */
  tryNow(): void {
    this.waiting.abort();
  }

  async stop(): Promise<void> {
    this.stopping.abort();
    this.waiting.abort();
    // The mirror goes at once, since the device's next link may open its own before this board has said goodbye.
    await Promise.all([this.mirror?.close(), this.connection?.close(), this.running]);
  }

  private async run(first?: NativeConnection): Promise<void> {
    for (let failures = 0; !this.stopping.signal.aborted; failures++) {
      const { signal } = (this.waiting = new AbortController());
      const connection = first ?? (await this.reach(signal));
      first = undefined;
      if (this.stopping.signal.aborted) return connection?.close();
      if (connection) {
        const since = performance.now();
        await this.serve(connection);
        if (performance.now() - since > STEADY_MS) failures = 0;
      }
      if (this.stopping.signal.aborted) return;
      await sleep(waitAfter(failures, this.owner.sleeps()), undefined, { signal }).catch(() => (failures = 0));
    }
  }

  private async reach(signal: AbortSignal): Promise<NativeConnection | undefined> {
    const problems: NativeProblem[] = [];
    const dead = new Set<string>();
    await this.owner.turn(signal).catch(() => {});
    for (const target of signal.aborted ? [] : this.owner.targets()) {
      const { address } = target;
      if (dead.has(address)) continue;
      const outcome = await connectNatively(target, signal).catch((error: unknown) =>
        error instanceof NativeError ? error : new NativeError('unreachable', String(error)),
      );
      if (outcome instanceof NativeError) {
        const { mac, code } = outcome.problem;
        if (code === 'silent') dead.add(address);
        if (signal.aborted) return undefined;
        problems.push(((mac && this.owner.refusalOf(address, { mac })) || outcome).problem);
        continue;
      }
      const refusal = this.owner.refusalOf(address, outcome.board);
      if (!refusal) return outcome;
      problems.push(refusal.problem);
      await outcome.close();
    }
    // An address that answers has more to tell than one that does not.
    if (!signal.aborted) this.tell(problems.find(({ code }) => code !== 'unreachable') ?? problems[0]);
    return undefined;
  }

  private async serve(connection: NativeConnection): Promise<void> {
    this.connection = connection;
    this.owner.onReached(connection);
    const onCommand = (endpoint: string, payload: Buffer) => connection.entities.obey(endpoint, payload.toString());
    const mirror = (this.mirror = this.mirrors.open(this.name, { link: 'native', onCommand }));
    if (connection.ip) mirror.setAddress(connection.ip);
    connection.listen((endpoint, payload) =>
      mirror.publish(endpoint, payload, { retain: endpoint !== DEVICE_ENDPOINTS.log }),
    );
    this.tell(undefined, true);
    const failure = await connection.ended;
    this.connection = undefined;
    this.tell(failure?.problem, true);
    await mirror.close();
  }

  private tell(problem: NativeProblem | undefined, isNews = problem?.message !== this.problem?.message): void {
    Object.assign(this, { problem, hasTried: true });
    if (isNews) this.owner.onChange();
  }
}
