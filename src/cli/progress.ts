import type { WriteStream } from 'node:tty';

const BAR_CELLS = 24;
const REDRAW_MS = 80;

interface Step {
  message: string;
  /** From 0 to 100, where the step can tell. */
  percent?: number;
}

function barLine(label: string, { message, percent }: Step): string {
  const filled = Math.round(((percent ?? 0) / 100) * BAR_CELLS);
  const figure = percent === undefined ? '' : `${Math.floor(percent)}%`;
  return `[${'#'.repeat(filled).padEnd(BAR_CELLS, '-')}] ${figure.padStart(4)} ${label}${message}`;
}

const logLine = (label: string, { message, percent }: Step) =>
  label + (percent === undefined ? message : `${message}: ${Math.floor(percent / 10) * 10}%`);

/** On a terminal, one bar for each label. Elsewhere a line for each step and each tenth of one, which suits a log. */
export class Progress {
  private readonly steps = new Map<string, Step>();
  private drawnLines = 0;
  private drawnAt = 0;

  constructor(private readonly output: WriteStream = process.stdout) {}

  show(step: Step, label = ''): void {
    const last = this.steps.get(label);
    this.steps.set(label, step);
    if (!this.output.isTTY) {
      if (!last || logLine(label, last) !== logLine(label, step)) this.output.write(`${logLine(label, step)}\n`);
    } else if (last?.message !== step.message || step.percent === 100 || Date.now() - this.drawnAt >= REDRAW_MS) {
      this.redraw();
    }
  }

  /** Takes a bar away. What `print` writes stands above the bars that remain. */
  end(label = '', print?: () => void): void {
    this.steps.delete(label);
    this.redraw(print);
  }

  redraw(print?: () => void): void {
    if (this.drawnLines > 0) {
      this.output.moveCursor(0, -this.drawnLines);
      this.output.clearScreenDown();
    }
    print?.();
    if (!this.output.isTTY) return;
    // A line that wraps or scrolls away could not be erased.
    const [columns, rows] = [this.output.columns || 80, this.output.rows || 24];
    const lines = [...this.steps].slice(0, rows - 1).map((entry) => `${barLine(...entry).slice(0, columns - 1)}\n`);
    this.output.write(lines.join(''));
    this.drawnLines = lines.length;
    this.drawnAt = Date.now();
  }
}

/** Runs one piece of long work under a bar. */
export function withProgress<T>(work: (report: (message: string, percent?: number) => void) => Promise<T>): Promise<T> {
  const progress = new Progress();
  return work((message, percent) => progress.show({ message, percent })).finally(() => progress.end());
}
