import { createHash } from 'node:crypto';
import { createInflate, type Inflate } from 'node:zlib';
import { ERASED, SECTOR_SIZE } from '@shared/flasher/protocol';

/** NOR flash: an erase sets whole sectors to ones, and a write can only clear bits. */
export class FlashMemory {
  private cells?: Uint8Array;

  constructor(readonly size: number) {}

  /** Allocated at first use, so that an idle board costs no memory. */
  get bytes(): Uint8Array {
    return (this.cells ??= new Uint8Array(this.size).fill(ERASED));
  }

  holds(offset: number, length: number): boolean {
    return offset + length <= this.size;
  }

  erase(offset: number, length: number): void {
    if (length === 0) return;
    this.bytes.fill(ERASED, offset - (offset % SECTOR_SIZE), Math.ceil((offset + length) / SECTOR_SIZE) * SECTOR_SIZE);
  }

  program(offset: number, data: Uint8Array): void {
    const { bytes } = this;
    for (let index = 0; index < data.length; index++) bytes[offset + index]! &= data[index]!;
  }

  md5(offset: number, length: number): Buffer {
    return createHash('md5')
      .update(this.bytes.subarray(offset, offset + length))
      .digest();
  }
}

/** One write, from its begin command to its last block. */
export class FlashWrite {
  private position: number;
  private readonly inflate?: Inflate;

  constructor(
    private readonly memory: FlashMemory,
    readonly offset: number,
    private readonly length: number,
    deflated: boolean,
  ) {
    memory.erase(offset, length);
    this.position = offset;
    if (deflated) this.inflate = createInflate().on('data', (data: Buffer) => this.program(data));
  }

  get written(): number {
    return this.position - this.offset;
  }

  /** False when the block does not inflate. */
  async add(block: Uint8Array): Promise<boolean> {
    const { inflate } = this;
    if (!inflate) {
      this.program(block);
      return true;
    }
    return new Promise((resolve) => {
      inflate.removeAllListeners('error').on('error', () => resolve(false));
      inflate.write(block, (error) => resolve(!error));
    });
  }

  private program(data: Uint8Array): void {
    const fitting = data.subarray(0, this.length - this.written);
    this.memory.program(this.position, fitting);
    this.position += fitting.length;
  }
}
