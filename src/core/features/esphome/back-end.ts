import type { Configuration } from '@shared/definitions/configuration';

export interface Job {
  device: string;
  configuration: Configuration;
  signal: AbortSignal;
  onLine(line: string): void;
}

export interface Artifacts {
  esphomeVersion: string;
  /** Goes at offset 0. */
  factory: Buffer;
  ota: Buffer;
  elf?: Buffer;
}

/** Something that builds firmware. Each method throws a `BuildError` when it cannot. */
export interface BackEnd {
  describe(): Promise<{ version: string; location: string }>;
  save(device: string, configuration: Configuration): Promise<void>;
  /** Saves the configuration, then builds it. */
  compile(job: Job): Promise<Artifacts>;
}

/** An ESP8266 has one image for both uses. */
export const artifactNames = ({ chip }: Configuration) =>
  chip === 'ESP8266'
    ? { factory: 'firmware.bin', ota: 'firmware.bin' }
    : { factory: 'firmware.factory.bin', ota: 'firmware.ota.bin' };

const KEPT_LINES = 500;

/** Passes lines on, and keeps the last ones for telling why a build failed. */
export function keepTail(onLine: (line: string) => void) {
  const lines: string[] = [];
  return {
    lines,
    onLine(line: string) {
      if (lines.push(line) > 2 * KEPT_LINES) lines.splice(0, KEPT_LINES);
      onLine(line);
    },
  };
}
