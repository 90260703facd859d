/** The texts of neighbouring positions as one string, and where each of them ends. */
interface Block {
  text: string;
  ends: Uint32Array;
}

const BLOCK_SIZE = 256;

/**
 * Substring search over texts by position. One `indexOf` over a long string is several times faster than
 * a call for each of a hundred thousand scattered ones, and a change rebuilds only its own block.
 */
export class TextIndex {
  private readonly blocks: (Block | undefined)[] = [];

  constructor(private readonly textAt: (position: number) => string) {}

  invalidate(position: number): void {
    const block = Math.floor(position / BLOCK_SIZE);
    if (this.blocks[block]) this.blocks[block] = undefined;
  }

  /** Calls back with each position below `count` whose text holds every word. */
  find(words: string[], count: number, found: (position: number) => void): void {
    const [longest = '', ...others] = words.toSorted((a, b) => b.length - a.length);
    for (let first = 0; first < count; first += BLOCK_SIZE) {
      const { text, ends } = (this.blocks[first / BLOCK_SIZE] ??= this.build(first));
      let row = 0;
      for (let hit = text.indexOf(longest); hit !== -1; hit = text.indexOf(longest, ends[row])) {
        while (ends[row]! <= hit) row++;
        // The hit runs on into the next text.
        if (hit + longest.length > ends[row]!) continue;
        const own = others.length > 0 ? text.slice(ends[row - 1] ?? 0, ends[row]) : '';
        if (others.every((word) => own.includes(word))) found(first + row);
      }
    }
  }

  private build(first: number): Block {
    const texts = Array.from({ length: BLOCK_SIZE }, (_, row) => this.textAt(first + row));
    let end = 0;
    return { text: texts.join(''), ends: Uint32Array.from(texts, ({ length }) => (end += length)) };
  }
}
