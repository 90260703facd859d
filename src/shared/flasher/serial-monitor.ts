import PQueue from 'p-queue';
import { failureOf, FlashError, type FlashFailure } from './flash-error';
import type { SentPasswords } from './improv/sent-passwords';
import type { Port, SerialLink } from './port';
import { intoFirmware, RELEASED } from './reset';
import type { MonitorState, StationEvent } from './station-contract';
import { pause } from '../waiting';

const BATCH_MS = 40;
const RETRY_MS = 1000;

/** Shows what a board prints. It gives the port up for a flash or for Improv, and finds an unplugged board again. */
export class SerialMonitor {
  private link?: SerialLink;
  private port?: Port;
  private state: MonitorState = 'closed';
  private readonly turns = new PQueue({ concurrency: 1 });
  private retry?: ReturnType<typeof setTimeout>;
  private unsent = '';

  constructor(
    private readonly path: string,
    private readonly baudRate: number,
    private readonly findPort: (path: string) => Promise<Port>,
    private readonly emit: (event: StationEvent) => void,
    private readonly masking: ReturnType<SentPasswords['stream']>,
  ) {}

  /** With `keepTrying`, a port that is not there is waited for: native USB vanishes while a board restarts. */
  open(keepTrying = false): Promise<void> {
    return this.turns.add(async () => {
      if (this.link) return;
      const decoder = new TextDecoder();
      const onData = (bytes: Uint8Array) => this.print(this.masking.push(decoder.decode(bytes, { stream: true })));
      const onLost = () => void this.turns.add(async () => this.link && this.release('lost'));
      try {
        this.port = await this.findPort(this.path);
        this.link = await this.port.open(this.baudRate, { onData, onLost }, new AbortController().signal);
        await this.link.setLines?.(RELEASED);
        this.enter('open');
      } catch (error) {
        await this.release(keepTrying ? 'lost' : 'closed', keepTrying ? undefined : failureOf(error));
      }
    });
  }

  pause(state: 'paused' | 'lent' = 'paused'): Promise<void> {
    clearTimeout(this.retry);
    return this.turns.add(() => this.release(state));
  }

  close(): Promise<void> {
    clearTimeout(this.retry);
    return this.turns.add(() => this.release('closed'));
  }

  reset(): Promise<void> {
    return this.turns.add(async () => {
      const { link } = this;
      if (!link) return;
      if (!link.setLines) {
        const noLine = new FlashError(
          'not_supported',
          'This port has no reset line.',
          "Press the board's reset button.",
        );
        return this.enter('open', failureOf(noLine));
      }
      for (const [lines, milliseconds] of intoFirmware(this.port!.info, true)) {
        await link.setLines(lines).catch(() => {});
        await pause(milliseconds);
      }
    });
  }

  private async release(state: MonitorState, failure?: FlashFailure): Promise<void> {
    await this.link?.close();
    this.link = undefined;
    this.unsent += this.masking.end();
    this.sendOutput();
    this.enter(state, failure);
  }

  private enter(state: MonitorState, failure?: FlashFailure): void {
    clearTimeout(this.retry);
    if (state === 'lost') this.retry = setTimeout(() => void this.open(true), RETRY_MS);
    if (state !== this.state || failure) this.emit({ type: 'monitor', port: this.path, state, failure });
    this.state = state;
  }

  private print(text: string): void {
    if (!this.unsent && text) setTimeout(() => this.sendOutput(), BATCH_MS);
    this.unsent += text;
  }

  private sendOutput(): void {
    if (this.unsent) this.emit({ type: 'output', port: this.path, text: this.unsent });
    this.unsent = '';
  }
}
