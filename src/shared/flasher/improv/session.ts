import PQueue from 'p-queue';
import { messageOf } from '../../api/errors';
import type { WifiNetwork } from '../../entities/site';
import { failureOf, FlashError, type FlashFailure } from '../flash-error';
import type { Port } from '../port';
import { pause, unlessAborted } from '../../waiting';
import { ImprovClient } from './client';
import type { SentPasswords } from './sent-passwords';
import type { ImprovStatus } from './status';

/** ESPHome answers with its last scan, and has none for some seconds after a start. */
const EMPTY_SCANS = 4;
const RESCAN_MS = 2000;

interface SessionHost {
  takePort(): Promise<Port>;
  passwords: SentPasswords;
  show(status: ImprovStatus): void;
}

/** Keeps a port open from the first question to the last, since each opening may restart the board. */
export class ImprovSession {
  /** Resolves once the port is free again. */
  readonly ended: Promise<void>;
  private readonly closing = new AbortController();
  private readonly client = new ImprovClient(this.closing.signal);
  private readonly requests = new PQueue({ concurrency: 1 });
  private status: ImprovStatus = { step: 'asking' };
  private isScanning = false;

  constructor(private readonly host: SessionHost) {
    this.ended = this.run();
  }

  async scan(): Promise<void> {
    if (this.isScanning || this.status.step !== 'ready') return;
    this.isScanning = true;
    this.update({ networks: undefined, scanProblem: undefined });
    try {
      let networks = await this.requests.add(() => this.client.scan());
      for (let scans = 1; networks.length === 0 && scans < EMPTY_SCANS; scans++) {
        await unlessAborted(pause(RESCAN_MS), this.client.ended);
        networks = await this.requests.add(() => this.client.scan());
      }
      this.update({ networks });
    } catch (error) {
      this.update({ networks: [], scanProblem: messageOf(error) });
    } finally {
      this.isScanning = false;
    }
  }

  async join({ ssid, password }: WifiNetwork): Promise<void> {
    if (this.status.step !== 'ready') return;
    const { passwords } = this.host;
    passwords.add(password);
    this.update({ step: 'joining', ssid, failure: undefined });
    try {
      const urls = (await this.requests.add(() => this.client.join(ssid, password))).map((url) => passwords.mask(url));
      this.update({ step: 'joined', board: { ...this.status.board!, wifi: 'set', urls } });
    } catch (error) {
      this.update({ step: 'ready', failure: failureOf(error) });
    }
  }

  /** `failure` tells the user why, if it was not their own doing. */
  close(failure?: FlashFailure): Promise<void> {
    if (failure) this.end(failure);
    this.closing.abort();
    return this.ended;
  }

  private async run(): Promise<void> {
    const { client, host } = this;
    try {
      this.update({});
      await client.open(await host.takePort());
      const board = await client.identify(() => this.update({ step: 'starting' }));
      this.update({ step: 'ready', board: { ...board, urls: board.urls.map((url) => host.passwords.mask(url)) } });
      if (board.wifi !== 'unavailable') void this.scan();
      await unlessAborted(new Promise(() => {}), client.ended);
    } catch (error) {
      await client.close();
      const isExplained = error instanceof FlashError;
      this.end(failureOf(isExplained ? error : new FlashError('failed_initialize', messageOf(error))));
    }
  }

  private update(change: Partial<ImprovStatus>): void {
    if (!this.client.ended.aborted) this.host.show((this.status = { ...this.status, ...change }));
  }

  /** A board that has joined may well be unplugged next, and its address is still wanted. */
  private end(failure: FlashFailure): void {
    if (!this.closing.signal.aborted && this.status.step !== 'joined') this.host.show({ step: 'ended', failure });
  }
}
