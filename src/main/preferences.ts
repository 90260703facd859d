import { readFileSync, writeFileSync } from 'node:fs';
import type { Rectangle } from 'electron';

const FORMAT = 1;

interface Values {
  bounds?: Rectangle;
  maximized?: boolean;
  keepInTray?: boolean;
  /** The HTTP port of the last launch. */
  port?: number;
  /** The origin of the last hub, and whether its window was open. */
  hub?: string;
  isAtHub?: boolean;
  /** The fingerprint that the user has trusted, by origin. */
  hubKeys?: Record<string, string>;
}

/** How this computer's window was left. It is no part of the user's data: losing it costs nothing but the defaults. */
export class Preferences {
  values: Values = {};

  constructor(private readonly file: string) {
    try {
      const { format, ...values } = JSON.parse(readFileSync(file, 'utf8')) as Values & { format: number };
      if (format === FORMAT) this.values = values;
    } catch {
      // The first launch, or a damaged file.
    }
  }

  set(change: Values): void {
    this.values = { ...this.values, ...change };
    try {
      writeFileSync(this.file, `${JSON.stringify({ format: FORMAT, ...this.values })}\n`);
    } catch {
      // A full disk must not keep the window from closing.
    }
  }
}
