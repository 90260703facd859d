import { appendFile, mkdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import { readIfPresent, replaceFile } from '../store/durable-files';

const SAVE_DELAY_MS = 200;
const LINES_PER_WRITE = 2000;
const SLACK_BYTES = 4 * 1024 * 1024;

/** A value's stored form. It is asked for only when it is saved, so a value that changes often costs little. */
type Encoder = () => unknown;

/**
 * The broker's state as JSON Lines of `[key, value]`, or `[key]` for a removal; the last line for a key wins.
 * Changes reach the disk within a fraction of a second.
 */
export class StateFile {
  private readonly entries = new Map<string, Encoder>();
  private readonly changed = new Set<string>();
  private timer?: NodeJS.Timeout;
  private saving = Promise.resolve();
  /** The first save rewrites the file, which also drops a torn last line. */
  private bytesUntilRewrite = -1;

  private constructor(
    private readonly path: string,
    private readonly onError: (error: unknown) => void,
  ) {}

  static async open(path: string, onError: (error: unknown) => void): Promise<StateFile> {
    const state = new StateFile(path, onError);
    const text = (await readIfPresent(path))?.toString() ?? '';
    for (const line of text.split('\n')) {
      try {
        const [key, value] = JSON.parse(line);
        if (value === undefined) state.entries.delete(key);
        else state.entries.set(key, () => value);
      } catch {
        continue;
      }
    }
    return state;
  }

  /** The saved values whose keys start with the prefix, by the rest of their keys. */
  under<Value>(prefix: string): [string, Value][] {
    return [...this.entries]
      .filter(([key]) => key.startsWith(prefix))
      .map(([key, encode]) => [key.slice(prefix.length), encode() as Value]);
  }

  has(key: string): boolean {
    return this.entries.has(key);
  }

  set(key: string, encode: Encoder): void {
    this.entries.set(key, encode);
    this.touch(key);
  }

  delete(key: string): void {
    if (this.entries.delete(key)) this.touch(key);
  }

  save(): Promise<void> {
    clearTimeout(this.timer);
    this.timer = undefined;
    return (this.saving = this.saving
      .then(() => this.write())
      .catch((error) => {
        this.bytesUntilRewrite = -1;
        this.onError(error);
      }));
  }

  private touch(key: string): void {
    this.changed.add(key);
    this.timer ??= setTimeout(() => void this.save(), SAVE_DELAY_MS).unref();
  }

  private linesOf(keys: string[]): string {
    const lineOf = (key: string) => JSON.stringify(this.entries.has(key) ? [key, this.entries.get(key)!()] : [key]);
    return keys.map((key) => `${lineOf(key)}\n`).join('');
  }

  private async write(): Promise<void> {
    if (this.changed.size === 0) return;
    const keys = [...this.changed];
    this.changed.clear();
    if (this.bytesUntilRewrite < 0) return this.rewrite();
    const text = this.linesOf(keys);
    this.bytesUntilRewrite -= text.length;
    await appendFile(this.path, text, { flush: true });
  }

  private async rewrite(): Promise<void> {
    await mkdir(dirname(this.path), { recursive: true });
    await replaceFile(this.path, this.allLines());
  }

  /** In pieces, so that a large state never holds up the broker. */
  private *allLines(): Generator<string> {
    const keys = [...this.entries.keys()];
    this.bytesUntilRewrite = SLACK_BYTES;
    for (let start = 0; start < keys.length; start += LINES_PER_WRITE) {
      const text = this.linesOf(keys.slice(start, start + LINES_PER_WRITE));
      this.bytesUntilRewrite += 2 * text.length;
      yield text;
    }
  }
}
