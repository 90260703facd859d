import { createReadStream } from 'node:fs';
import { readFile } from 'node:fs/promises';

/** How a log finds a row's time, in milliseconds since 1970, and the key that it is looked up by. */
export interface RowShape<Row> {
  timeOf(row: Row): number;
  keyOf?(row: Row): string;
}

/** Both ends of the time range are inclusive. */
export interface RowRange {
  from?: number;
  to?: number;
  key?: string;
}

const NEWLINE = 0x0a;
const HEADER_BYTES = 8;
const BYTES_PER_ROW = 16;

/** The time, key and place of each row of one segment, as columns. It can always be rebuilt from the segment. */
export class SegmentIndex {
  count = 0;
  /** Where the last row ends. */
  bytes = 0;
  firstTime = Infinity;
  lastTime = -Infinity;
  private times: Float64Array = new Float64Array(256);
  private offsets: Uint32Array = new Uint32Array(256);
  private keys: Uint32Array = new Uint32Array(256);
  private keyNumbers = new Map<string, number>();

  add(time: number, key: string, start: number, end: number): void {
    if (this.count === this.times.length) this.grow();
    let keyNumber = this.keyNumbers.get(key);
    if (keyNumber === undefined) this.keyNumbers.set(key, (keyNumber = this.keyNumbers.size));
    this.times[this.count] = time;
    this.offsets[this.count] = start;
    this.keys[this.count++] = keyNumber;
    this.bytes = end;
    if (time < this.firstTime) this.firstTime = time;
    if (time > this.lastTime) this.lastTime = time;
  }

  /** The positions of the rows in the range, oldest first. */
  select({ from = -Infinity, to = Infinity, key }: RowRange): number[] {
    const positions: number[] = [];
    const wanted = key === undefined ? -1 : this.keyNumbers.get(key);
    if (wanted === undefined) return positions;
    const { times, keys, count } = this;
    for (let position = 0; position < count; position++) {
      if (wanted >= 0 && keys[position] !== wanted) continue;
      if (times[position]! >= from && times[position]! <= to) positions.push(position);
    }
    return positions;
  }

  /** The positions of the rows of every other key. */
  without(keys: string[]): number[] {
    const left = new Set(keys.map((key) => this.keyNumbers.get(key)));
    return this.select({}).filter((position) => !left.has(this.keys[position]));
  }

  bytesByKey(): Map<string, number> {
    const bytes = new Float64Array(this.keyNumbers.size);
    for (let position = 0; position < this.count; position++)
      bytes[this.keys[position]!]! += this.startOf(position + 1) - this.startOf(position);
    return new Map([...this.keyNumbers].map(([key, number]) => [key, bytes[number]!]));
  }

  timeAt(position: number): number {
    return this.times[position]!;
  }

  startOf(position: number): number {
    return position < this.count ? this.offsets[position]! : this.bytes;
  }

  /** Row count and byte length, the three columns, then the keys as JSON. */
  encode(): Buffer {
    const columns = [this.times, this.offsets, this.keys].map((column) => column.subarray(0, this.count));
    return Buffer.concat([
      ...[Uint32Array.of(this.count, this.bytes), ...columns].map(
        ({ buffer, byteLength }) => new Uint8Array(buffer, 0, byteLength),
      ),
      Buffer.from(JSON.stringify([...this.keyNumbers.keys()])),
    ]);
  }

  static async load(path: string): Promise<SegmentIndex> {
    const file = await readFile(path);
    const { buffer, byteOffset } = file.byteOffset % 8 === 0 ? file : new Uint8Array(file);
    const index = new SegmentIndex();
    const count = (index.count = file.readUInt32LE(0));
    index.bytes = file.readUInt32LE(4);
    index.times = new Float64Array(buffer, byteOffset + HEADER_BYTES, count);
    index.offsets = new Uint32Array(buffer, byteOffset + HEADER_BYTES + 8 * count, count);
    index.keys = new Uint32Array(buffer, byteOffset + HEADER_BYTES + 12 * count, count);
    const keys: string[] = JSON.parse(file.toString('utf8', HEADER_BYTES + BYTES_PER_ROW * count));
    index.keyNumbers = new Map(keys.map((key, number) => [key, number]));
    return index;
  }

  /** Reads a segment from end to end. A line that is torn or damaged is left out. */
  static async build<Row>(path: string, shape: RowShape<Row>): Promise<SegmentIndex> {
    const index = new SegmentIndex();
    let rest: Buffer = Buffer.alloc(0);
    let offset = 0;
    for await (const chunk of createReadStream(path)) {
      const bytes = Buffer.concat([rest, chunk]);
      let start = 0;
      for (let end = bytes.indexOf(NEWLINE); end >= 0; start = end + 1, end = bytes.indexOf(NEWLINE, start)) {
        try {
          const row: Row = JSON.parse(bytes.toString('utf8', start, end));
          index.add(shape.timeOf(row), shape.keyOf?.(row) ?? '', offset + start, offset + end + 1);
        } catch {
          continue;
        }
      }
      rest = bytes.subarray(start);
      offset += start;
    }
    return index;
  }

  private grow(): void {
    const doubled = <Column extends Float64Array | Uint32Array>(column: Column, larger: Column) => {
      larger.set(column);
      return larger;
    };
    const length = Math.max(256, this.count * 2);
    this.times = doubled(this.times, new Float64Array(length));
    this.offsets = doubled(this.offsets, new Uint32Array(length));
    this.keys = doubled(this.keys, new Uint32Array(length));
  }
}
