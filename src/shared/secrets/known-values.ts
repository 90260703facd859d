import { SECRET_MASK } from '../entities/entity';
import { spellingsOf } from './spellings';

/** A shorter value is hidden only as a whole word: inside others, it would shred the text. */
export const SHORT = 4;

const isWordCharacter = (character = '') => /\w/.test(character);

/** Secrets that are known by their value. Finds any of them in one pass, however many there are. */
export class KnownValues {
  private readonly spellings = new Set<string>();
  private readonly lengthsByStart = new Map<string, Set<number>>();
  private readonly shortOnes: string[] = [];

  constructor(secrets: Iterable<string> = []) {
    for (const secret of secrets) this.add(secret);
  }

  get size(): number {
    return this.spellings.size;
  }

  add(secret: string): void {
    // A line of a longer secret, such as a lone brace, gives nothing away.
    const least = secret.length < SHORT ? 1 : SHORT;
    for (const spelling of spellingsOf(secret)) {
      if (spelling.length < least || spelling.includes(SECRET_MASK) || this.spellings.has(spelling)) continue;
      this.spellings.add(spelling);
      const start = spelling.slice(0, SHORT);
      if (spelling.length < SHORT) this.shortOnes.push(spelling);
      else this.lengthsByStart.set(start, (this.lengthsByStart.get(start) ?? new Set<number>()).add(spelling.length));
    }
  }

  /** Where its secrets are in a text, in no order. */
  rangesIn(text: string): [from: number, to: number][] {
    const ranges: [number, number][] = [];
    for (let at = 0; this.lengthsByStart.size > 0 && at <= text.length - SHORT; at++) {
      for (const length of this.lengthsByStart.get(text.slice(at, at + SHORT)) ?? [])
        if (at + length <= text.length && this.spellings.has(text.slice(at, at + length)))
          ranges.push([at, at + length]);
    }
    for (const word of this.shortOnes) {
      for (let at = text.indexOf(word); at >= 0; at = text.indexOf(word, at + 1))
        if (!isWordCharacter(text[at - 1]) && !isWordCharacter(text[at + word.length]))
          ranges.push([at, at + word.length]);
    }
    return ranges;
  }
}

/** Two ranges that overlap become one mask, so that no end of a secret is left beside another. */
export function maskRanges(text: string, ranges: [from: number, to: number][]): string {
  let result = '';
  let done = 0;
  for (const [from, to] of ranges.sort((a, b) => a[0] - b[0])) {
    if (from >= done) result += text.slice(done, from) + SECRET_MASK;
    done = Math.max(done, to);
  }
  return result + text.slice(done);
}
