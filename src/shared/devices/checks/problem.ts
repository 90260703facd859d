import type { Part } from '../part';

export interface Problem {
  rule: string;
  severity: 'error' | 'warning';
  message: string;
  /** The index of the part that it is about. */
  part?: number;
  param?: string;
  /** For a warning that can be accepted: what its part's `acknowledged` then holds. */
  key?: string;
  acknowledged?: boolean;
  /** `apply` gives the design's parts once mended. */
  mend?: { label: string; apply(): Part[] };
}
