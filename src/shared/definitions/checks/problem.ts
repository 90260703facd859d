import type { Part } from '../part';
import type { At } from '../rules/rule';

export interface Problem {
  rule: string;
  severity: 'error' | 'warning';
  message: string;
  /** The index of the part that it is about. */
  part?: number;
  param?: string;
  /** The rule on the board, or the step of one, that it is about. */
  at?: At;
  /** For a warning that can be accepted: what its part's `acknowledged` then holds. */
  key?: string;
  acknowledged?: boolean;
  /** `apply` gives the design's parts once mended. */
  mend?: { label: string; apply(): Part[] };
}

/** What the list of definitions shows, and a search finds. "No errors" is said only on ESPHome's word. */
export function checksLabel(errors: number, checkedByEsphome: boolean): string {
  if (errors > 0) return `${errors} ${errors === 1 ? 'error' : 'errors'}`;
  return checkedByEsphome ? 'No errors' : 'Not checked by ESPHome';
}
