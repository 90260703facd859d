import { randomBytes } from 'node:crypto';
import type { ChipFamily } from '@shared/definitions/chips';
import type { Lines, LinkListener, SerialLink } from '@shared/flasher/port';
import { Command, ROM_BAUD_RATE } from '@shared/flasher/protocol';
import type { BoardFault } from '@shared/flasher/board-faults';
import { SlipDecoder, slipEncode } from '@shared/flasher/slip';
import { bootMessages, DOWNLOAD_MODE_MESSAGE } from './boot-messages';
import { FlashMemory } from './flash-memory';
import { ImprovFirmware } from './improv-firmware';
import { Loader } from './loader';
import { sampleImage } from './sample-image';
import { WireClock } from './wire-clock';

export interface BoardOptions {
  chip: ChipFamily;
  flashSize?: number;
  mac?: string;
  /** Paces the bytes at the negotiated baud rate. */
  throttle?: boolean;
  faults?: BoardFault[];
  /** It comes with a firmware, which is running. */
  improv?: boolean;
}

const BOOT_LOOP_PERIOD = 700;
const UNPLUG_AFTER = 32 * 1024;
const SLOW_ADAPTER_LIMIT = 230_400;
const NOISE_FREE_LIMIT = 460_800;
const JUNK = Uint8Array.of(0x7f, 0xc0, 0x00, 0xfe);

/** A locally administered address, which no real board has. */
const randomMac = () => ['02', ...randomBytes(5).toString('hex').match(/../g)!].join(':');

/** An ESP board as a flasher sees it: reset lines, a bootloader and a flash chip. Of a firmware it plays only Improv. */
export class SimulatedBoard {
  readonly chip: ChipFamily;
  readonly mac: string;
  readonly memory: FlashMemory;
  readonly faults: Set<BoardFault>;
  readonly improv: ImprovFirmware;
  private readonly clock?: WireClock;
  private readonly decoder = new SlipDecoder();
  private cable?: { listener: LinkListener; baudRate?: number };
  private loader?: Loader;
  private baudRate = ROM_BAUD_RATE;
  private inReset = false;
  private hasStarted = false;
  private work = Promise.resolve();
  private nextBoot?: NodeJS.Timeout;

  constructor({ chip, flashSize = 4 * 1024 * 1024, mac = randomMac(), throttle, faults, improv }: BoardOptions) {
    this.chip = chip;
    this.mac = mac;
    this.memory = new FlashMemory(flashSize);
    this.faults = new Set(faults);
    if (throttle) this.clock = new WireClock();
    const name = `simulated-${mac.replaceAll(':', '').slice(-6)}`;
    this.improv = new ImprovFirmware({ chip, name }, (bytes) => this.send(bytes));
    if (improv) {
      this.memory.bytes.set(sampleImage(chip));
      this.boot(false);
    }
  }

  get isConnected(): boolean {
    return this.cable !== undefined;
  }

  get isInDownloadMode(): boolean {
    return this.loader !== undefined;
  }

  /** Plugs a cable in, in place of any other. Without `baudRate` the host is taken to follow the board's rate. */
  connect(listener: LinkListener, baudRate?: number): SerialLink & Required<Pick<SerialLink, 'setLines'>> {
    this.unplug();
    const cable = (this.cable = { listener, baudRate });
    const whilePlugged =
      <T>(act: (value: T) => void) =>
      async (value: T) => {
        if (this.cable === cable) act(value);
      };
    return {
      write: whilePlugged((bytes: Uint8Array) => this.receive(bytes)),
      setLines: whilePlugged((lines: Lines) => this.setLines(lines)),
      setsLinesTogether: true,
      setBaudRate: whilePlugged((rate: number) => (cable.baudRate = rate)),
      close: whilePlugged<void>(() => this.dropCable()),
    };
  }

  unplug(): void {
    const { cable } = this;
    this.dropCable();
    cable?.listener.onLost();
  }

  /** Starts as if reset were released, with BOOT held or not. */
  boot(bootHeld: boolean, { quiet = false } = {}): void {
    this.halt();
    this.inReset = false;
    if (bootHeld && !this.faults.has('no-download-mode')) {
      this.loader = this.startLoader();
      if (!quiet) this.send(Buffer.from(DOWNLOAD_MODE_MESSAGE));
      return;
    }
    const { text, loops } = bootMessages(this.chip, this.memory.bytes, this.faults.has('brownout'));
    this.hasStarted = !loops;
    this.send(Buffer.from(text));
    if (loops && this.cable) this.nextBoot = setTimeout(() => this.boot(false), BOOT_LOOP_PERIOD).unref();
  }

  private dropCable(): void {
    clearTimeout(this.nextBoot);
    this.cable = undefined;
  }

  private halt(): void {
    clearTimeout(this.nextBoot);
    this.loader = undefined;
    this.hasStarted = false;
    this.improv.halt();
    this.baudRate = ROM_BAUD_RATE;
    this.decoder.clear();
  }

  /** The usual two-transistor circuit. With both lines asserted nothing changes, as its capacitor holds EN. */
  private setLines({ dtr, rts }: Lines): void {
    if (rts && !dtr) {
      this.halt();
      this.inReset = true;
    } else if (this.inReset && (!rts || this.faults.has('no-reset-capacitor'))) this.boot(dtr && !rts);
  }

  private startLoader(): Loader {
    const loader: Loader = new Loader({
      chip: this.chip,
      macBytes: Buffer.from(this.mac.replaceAll(':', ''), 'hex'),
      memory: this.memory,
      faults: this.faults,
      sendPacket: async (packet) => {
        if (this.loader !== loader) return;
        const frame = slipEncode(packet);
        await this.clock?.carry(frame.length, this.baudRate);
        if (this.loader !== loader) return;
        if (this.faults.has('noise') && packet[1] === Command.deflateData) this.send(JUNK);
        this.send(frame);
      },
      setBaudRate: (baudRate) => (this.baudRate = baudRate),
      runFirmware: () => this.boot(false),
      onWritten: (bytes) => {
        if (bytes < UNPLUG_AFTER || !this.faults.delete('unplug')) return;
        this.halt();
        this.unplug();
      },
    });
    return loader;
  }

  private get isAudible(): boolean {
    const hostRate = this.cable?.baudRate ?? this.baudRate;
    return hostRate === this.baudRate && !(this.faults.has('slow-adapter') && hostRate > SLOW_ADAPTER_LIMIT);
  }

  private send(bytes: Uint8Array): void {
    if (this.isAudible) this.cable?.listener.onData(bytes);
  }

  private receive(bytes: Uint8Array): void {
    const { loader } = this;
    const sentAt = performance.now();
    if (this.hasStarted && this.isAudible) this.improv.receive(bytes);
    if (!loader || !this.isAudible) return;
    this.work = this.work.then(async () => {
      if (this.loader !== loader) return;
      // Even at full speed, yield to the event loop as a real port would.
      await (this.clock?.carry(bytes.length, this.baudRate, sentAt) ?? new Promise(setImmediate));
      if (this.loader !== loader) return;
      for (const packet of this.decoder.push(bytes)) {
        const damaged = this.faults.has('noise') && this.baudRate > NOISE_FREE_LIMIT && packet.length > 1024;
        if (damaged) packet[1000]! ^= 0x10;
        await loader.receive(packet);
      }
    });
  }
}
