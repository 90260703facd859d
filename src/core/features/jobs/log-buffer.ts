import type { LogPage } from '@shared/jobs/job';

const KEPT_LINES = 10_000;
const LONGEST_LINE = 2000;

/** A program's output. When it grows too long the start goes, since errors come last. */
export class LogBuffer {
  private readonly lines: string[];
  private dropped: number;

  /** Goes on from an earlier log, if one is given. */
  constructor({ lines, next }: LogPage = { lines: [], next: 0 }) {
    this.lines = lines;
    this.dropped = next - lines.length;
  }

  /** How many lines were ever added. */
  get length(): number {
    return this.dropped + this.lines.length;
  }

  /** Gives the line as it was kept. */
  add(text: string): string {
    const line = text.length > LONGEST_LINE ? `${text.slice(0, LONGEST_LINE)}…` : text;
    if (this.lines.push(line) > 2 * KEPT_LINES) this.dropped += this.lines.splice(0, KEPT_LINES).length;
    return line;
  }

  from(index: number): LogPage {
    return { lines: this.lines.slice(Math.max(0, index - this.dropped)), next: this.length };
  }

  toString(): string {
    return `${this.lines.join('\n')}\n`;
  }
}
