import { withBoard, type Connection, type SessionOptions } from './board-session';
import type { BoardIdentity } from './bootloader';
import type { Codecs } from './codecs';
import type { FlashProgress } from './flash-progress';
import { ERASED, SECTOR_SIZE } from './protocol';

const CHUNK_SIZE = 16 * SECTOR_SIZE;

/** Reads a whole flash. It keeps what it has across connections, so a retry goes on from there. */
export class FlashReader {
  private bytes?: Uint8Array<ArrayBuffer>;
  private position = 0;

  constructor(private readonly codecs: Codecs) {}

  async read({ bootloader, board }: Connection, onPercent: (percent: number) => void) {
    const bytes = (this.bytes ??= new Uint8Array(board.flashSize).fill(ERASED));
    const blankMd5 = this.codecs.md5(new Uint8Array(CHUNK_SIZE).fill(ERASED));
    for (; this.position < bytes.length; this.position += CHUNK_SIZE) {
      onPercent((100 * this.position) / bytes.length);
      // Most of a flash is usually blank, and a hash proves that sooner than a read.
      if ((await bootloader.md5(this.position, CHUNK_SIZE)) === blankMd5) continue;
      const chunk = await bootloader.read(this.position, CHUNK_SIZE);
      if (chunk.md5 !== this.codecs.md5(chunk.bytes)) throw new Error('Bytes were damaged on the line.');
      bytes.set(chunk.bytes, this.position);
    }
    return bytes;
  }
}

export interface ReadOptions extends SessionOptions {
  codecs: Codecs;
  onProgress(progress: FlashProgress): void;
}

export function readFlash(options: ReadOptions): Promise<{ board: BoardIdentity; bytes: Uint8Array<ArrayBuffer> }> {
  const { onProgress } = options;
  const reader = new FlashReader(options.codecs);
  onProgress({ state: 'initializing', message: 'Connecting to the board' });
  return withBoard(
    options,
    async (connection) => {
      const { board } = connection;
      await connection.speedUp();
      const report = (percent: number) =>
        onProgress({ state: 'preparing', message: 'Reading the flash', percent, board });
      return { board, bytes: await reader.read(connection, report) };
    },
    (baudRate) => onProgress({ state: 'initializing', message: `Trying again at ${baudRate} baud` }),
  );
}
