import { TimeoutError, Transport } from 'esptool-js';
import { hasFlowControl } from './adapters';
import type { Lines, Port, SerialLink } from './port';
import { ROM_BAUD_RATE, ROM_REPEATS } from './protocol';
import { intoBootloader, intoFirmware, RELEASED, type ResetSequence } from './reset';
import { SlipDecoder, slipEncode } from './slip';
import { pause, unlessAborted } from '../waiting';

const WRITE_TIMEOUT = 10_000;
const REPEAT_TIMEOUT = 200;

export class PortLostError extends Error {
  constructor() {
    super('The board was unplugged, or its port closed.');
  }
}

/**
 * Carries esptool-js's packets over a `Port`. The library's own transport polls, copies its buffer for each byte
 * and cannot be cancelled; this one wakes on data and gives up as soon as the signal aborts or the port is lost.
 */
export class PacketTransport extends Transport {
  /** Aborts on a cancel and on an unplug. */
  readonly signal: AbortSignal;
  private readonly ending = new AbortController();
  private readonly decoder = new SlipDecoder();
  private packets: Uint8Array[] = [];
  private wake?: () => void;
  private link?: SerialLink;
  private lines = RELEASED;
  private readonly cancel = () => this.ending.abort(this.cancelSignal.reason);

  constructor(
    readonly port: Port,
    private readonly cancelSignal: AbortSignal,
  ) {
    // With every method that touches the device replaced below, the library asks it only for its USB ids.
    super({ getInfo: (): SerialPortInfo => port.info } as SerialPort);
    this.signal = this.ending.signal;
    this.signal.addEventListener('abort', () => this.wake?.());
    cancelSignal.addEventListener('abort', this.cancel);
  }

  get hasLines(): boolean {
    return this.link?.setLines !== undefined;
  }

  async open(): Promise<void> {
    this.cancelSignal.throwIfAborted();
    const onData = (bytes: Uint8Array) => {
      for (const packet of this.decoder.push(bytes)) this.packets.push(packet);
      if (this.packets.length > 0) this.wake?.();
    };
    const onLost = () => this.ending.abort(new PortLostError());
    this.link = await this.port.open(ROM_BAUD_RATE, { onData, onLost }, this.signal);
    this.baudrate = ROM_BAUD_RATE;
  }

  async close(): Promise<void> {
    this.cancelSignal.removeEventListener('abort', this.cancel);
    await this.link?.close();
  }

  /** The port's ways into download mode, to be tried in turn. */
  resetsIntoBootloader(): (() => Promise<void>)[] {
    return intoBootloader(this.port.info, this.link?.setsLinesTogether === true).map((way) => () => this.play(way));
  }

  async resetIntoFirmware(): Promise<void> {
    if (hasFlowControl(this.port.info)) await this.link?.keepLinesOnClose?.();
    await this.play(intoFirmware(this.port.info, this.link?.keepLinesOnClose !== undefined));
  }

  private async play(sequence: ResetSequence): Promise<void> {
    for (const [lines, milliseconds] of sequence) await this.hold(lines, milliseconds);
  }

  /** Sets the lines, then keeps them so for a time. */
  private async hold(lines: Lines, milliseconds = 0): Promise<void> {
    this.signal.throwIfAborted();
    if (!this.link?.setLines) return;
    this.lines = lines;
    await unlessAborted(this.link.setLines(lines), this.signal);
    if (milliseconds > 0) await unlessAborted(pause(milliseconds), this.signal);
  }

  override async changeBaudrate(baudRate: number): Promise<boolean> {
    await unlessAborted(this.link!.setBaudRate(baudRate), this.signal);
    this.baudrate = baudRate;
    // On Windows a change of rate also changes the lines.
    await this.hold(this.lines);
    return false;
  }

  override async write(packet: Uint8Array): Promise<void> {
    this.signal.throwIfAborted();
    // A wedged adapter accepts no bytes and reports no error.
    const stalled = setTimeout(() => this.ending.abort(new TimeoutError('Timeout')), WRITE_TIMEOUT);
    try {
      await unlessAborted(this.link!.write(slipEncode(packet)), this.signal);
    } finally {
      clearTimeout(stalled);
    }
  }

  override async read(timeout: number): Promise<Uint8Array> {
    if (this.packets.length === 0 && !this.signal.aborted) {
      let timer: ReturnType<typeof setTimeout> | undefined;
      await new Promise<void>((resolve) => {
        this.wake = resolve;
        // After a busy spell timers fire before waiting input is read, so give the input one more turn.
        timer = setTimeout(() => (timer = setTimeout(resolve, 5)), timeout);
      });
      clearTimeout(timer);
    }
    this.signal.throwIfAborted();
    const packet = this.packets.shift();
    if (!packet) throw new TimeoutError('Timeout');
    return packet;
  }

  override flushInput(): void {
    this.packets = [];
    this.decoder.clear();
  }

  /** After the ROM's first refusal. A repeat that came late would pass for the refusal of the next command. */
  override async drainInput(): Promise<void> {
    let refusals = 1;
    while (refusals < ROM_REPEATS && (await this.read(REPEAT_TIMEOUT).catch(() => undefined))) refusals++;
    this.flushInput();
  }

  // The port stays open across the library's reconnections: closing it can reset the board.
  override async connect(): Promise<void> {}
  override async disconnect(): Promise<void> {}
  override async readLoop(): Promise<void> {}
  override trace(): void {}
}
