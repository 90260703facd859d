/** Written to `out/` by the build. */
export const NOTICES_FILE = 'THIRD-PARTY-NOTICES.txt';

export interface About {
  version: string;
  system: string;
  node: string;
  /** Absent under `wirebench serve`. */
  electron?: string;
  dataFolder: string;
}
