import { chipsOf } from '../entities/firmware';
import { isNativeUsb } from './adapters';
import { withBoard, type Connection, type SessionOptions } from './board-session';
import type { BoardIdentity } from './bootloader';
import { changedRuns, type Run } from './changed-sectors';
import type { Codecs } from './codecs';
import { checkFit, checkPlacement, checkRevision, inspectFirmware, type FirmwarePart } from './firmware-check';
import { cancelled, FlashError, flashMessages, refusal } from './flash-error';
import type { FlashProgress, FlashResult, FlashState } from './flash-progress';
import type { PortInfo } from './port';
import { ERASED, formatSize, joinBytes } from './protocol';
import { FlashReader } from './read-flash';

export interface FlashOptions extends SessionOptions {
  codecs: Codecs;
  /** Called once the board is known. It may refuse by throwing a `FlashError`. */
  partsFor(board: BoardIdentity, port: PortInfo): Promise<FirmwarePart[]>;
  /** Skips the look inside the parts, as for a backup, which goes back as it came. */
  unchecked?: boolean;
  /** The last word before anything changes. It may refuse by throwing a `FlashError`. */
  approve?(board: BoardIdentity): Promise<void>;
  /** Receives the board's whole flash before anything changes. */
  saveBackup?(bytes: Uint8Array<ArrayBuffer>, board: BoardIdentity): Promise<void>;
  eraseAll?: boolean;
  onProgress(progress: FlashProgress): void;
}

/** Writes firmware to a board: initializing, preparing, erasing, writing, then finished or error. */
export function flash(options: FlashOptions): Promise<FlashResult> {
  return new Flash(options).run();
}

/** Erases the whole flash, and proves it by comparing it with a blank image. */
export const eraseFlash = (options: Omit<FlashOptions, 'partsFor'>) =>
  flash({
    ...options,
    eraseAll: true,
    unchecked: true,
    partsFor: async ({ flashSize }) => [
      { name: 'A blank flash', offset: 0, bytes: new Uint8Array(flashSize).fill(ERASED) },
    ],
  });

/** Remembers which steps are done, so that a retry at a lower rate repeats none of them. */
class Flash {
  private board?: BoardIdentity;
  private parts?: FirmwarePart[];
  private warnings: string[] = [];
  private backupReader?: FlashReader;
  private erased = false;
  private touched = false;
  private mismatched = false;
  private bytesWritten = 0;

  constructor(private readonly options: FlashOptions) {
    if (options.saveBackup) this.backupReader = new FlashReader(options.codecs);
  }

  async run(): Promise<FlashResult> {
    this.report('initializing', 'Connecting to the board');
    try {
      const result = await withBoard(
        this.options,
        (connection) => this.attempt(connection),
        (baudRate, cause) => {
          this.warnings.push(`Stepped down to ${baudRate} baud after: ${cause}`);
          this.report('initializing', `Trying again at ${baudRate} baud`);
        },
      );
      this.report('finished', 'Written and verified', 100);
      return result;
    } catch (thrown) {
      const error = this.options.signal.aborted ? cancelled(this.stateOfBoard()) : thrown;
      this.report('error', (error as FlashError).message);
      throw error;
    }
  }

  private stateOfBoard(): string {
    return this.touched
      ? 'The firmware is only partly written. Flash the board again before you use it.'
      : 'Nothing was written. Reset the board to run the firmware that it had.';
  }

  private report(state: FlashState, message: string, percent?: number): void {
    this.options.onProgress({ state, message, percent, board: this.board });
  }

  private async attempt(connection: Connection): Promise<Omit<FlashResult, 'restarted'>> {
    const { board, bootloader, baudRate } = connection;
    this.board = board;
    const parts = (this.parts ??= await connection.during(this.prepare(board, bootloader.revision)));
    await connection.speedUp();
    await this.backUp(connection);
    if (this.options.eraseAll && !this.erased) {
      this.report('erasing', 'Erasing the whole flash');
      this.touched = true;
      await bootloader.eraseAll();
      this.erased = true;
    }
    await this.write(connection, await this.compare(connection, parts));
    await this.verify(connection, parts);
    const bytesTotal = parts.reduce((total, part) => total + part.bytes.length, 0);
    const bytesWritten = Math.min(this.bytesWritten, bytesTotal);
    return { board, baudRate, bytesTotal, bytesWritten, warnings: this.warnings };
  }

  private async prepare(board: BoardIdentity, revision?: number): Promise<FirmwarePart[]> {
    this.report('preparing', `Found an ${board.chip} with ${formatSize(board.flashSize)} of flash`);
    const parts = await this.options.partsFor(board, this.options.port.info);
    if (this.options.unchecked) checkPlacement(parts);
    else {
      const { chip, warnings } = inspectFirmware(parts);
      if (chip && chip !== board.chip) throw wrongChip(board, [chip]);
      if (revision !== undefined) checkRevision(parts, board.chip, revision);
      this.warnings.push(...warnings);
    }
    checkFit(parts, board.flashSize);
    await this.options.approve?.(board);
    return parts.map((part) => ({ ...part, bytes: padToWords(part.bytes) }));
  }

  private async backUp(connection: Connection): Promise<void> {
    if (!this.backupReader) return;
    const bytes = await this.backupReader.read(connection, (percent) =>
      this.report('preparing', 'Backing up the flash', percent),
    );
    await connection.during(this.options.saveBackup!(bytes, connection.board));
    this.backupReader = undefined;
  }

  private async compare({ bootloader }: Connection, parts: FirmwarePart[]): Promise<Write[]> {
    this.report('preparing', 'Comparing with what is on the board');
    const writes: Write[] = [];
    for (const { offset, bytes } of parts) {
      const md5OnBoard = ({ start, end }: Run) => bootloader.md5(offset + start, end - start);
      const runs = await changedRuns(bytes, this.options.codecs.md5, md5OnBoard);
      for (const { start, end } of runs) writes.push({ offset: offset + start, bytes: bytes.subarray(start, end) });
    }
    return writes;
  }

  private async write({ bootloader, baudRate }: Connection, writes: Write[]): Promise<void> {
    const total = writes.reduce((sum, { bytes }) => sum + bytes.length, 0);
    const message = `Writing ${formatSize(total)} at ${baudRate} baud`;
    const deflate = (write?: Write) => write && this.options.codecs.deflate(write.bytes);
    let done = 0;
    let upcoming = deflate(writes[0]);
    for (const [index, { offset, bytes }] of writes.entries()) {
      this.report('writing', message, (100 * done) / total);
      const deflated = await upcoming!;
      // The next run is compressed while this one is on the wire.
      upcoming = deflate(writes[index + 1]);
      this.touched = true;
      await bootloader.write(offset, bytes.length, deflated, (share) =>
        this.report('writing', message, (100 * (done + share * bytes.length)) / total),
      );
      done += bytes.length;
      this.bytesWritten += bytes.length;
    }
  }

  private async verify({ bootloader }: Connection, parts: FirmwarePart[]): Promise<void> {
    this.report('writing', 'Verifying by MD5', 100);
    for (const { offset, bytes } of parts) {
      if ((await bootloader.md5(offset, bytes.length)) === this.options.codecs.md5(bytes)) continue;
      if (this.mismatched) {
        const hint = 'It failed again on a second, slower write. Check the power supply; the flash chip may be worn.';
        throw new FlashError('write_failed', flashMessages.md5Mismatch, hint);
      }
      this.mismatched = true;
      throw new Error(flashMessages.md5Mismatch);
    }
  }
}

type Write = Omit<FirmwarePart, 'name'>;

/** A manifest may have one build that logs to the chip's own USB (`cdc`) and one for a USB bridge (`uart`). */
export function buildFor<B extends { chipFamily: string; serialType?: string }>(
  builds: B[],
  board: BoardIdentity,
  port: PortInfo,
): B {
  const fitting = builds.filter(({ chipFamily }) => chipFamily === board.chip);
  const wanted = isNativeUsb(port) ? 'cdc' : 'uart';
  const build =
    fitting.find(({ serialType }) => serialType === wanted) ??
    fitting.find(({ serialType }) => !serialType) ??
    fitting[0];
  if (!build) throw wrongChip(board, chipsOf({ builds }));
  return build;
}

const wrongChip = (board: BoardIdentity, chips: string[]) =>
  refusal(`Your ${board.chip} board is not supported.`, `This firmware is for ${chips.join(', ')}.`);

/** The stub writes whole 32-bit words. */
function padToWords(bytes: Uint8Array): Uint8Array {
  const missing = -bytes.length & 3;
  return missing === 0 ? bytes : joinBytes([bytes, new Uint8Array(missing).fill(ERASED)]);
}
