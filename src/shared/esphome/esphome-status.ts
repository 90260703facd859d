/** The release that Wirebench installs, and that its generated YAML is checked against. */
export const PINNED_ESPHOME = '2026.10.0';

export interface EsphomeInstallation {
  /** The id of its job. */
  job: string;
  state: 'running' | 'done' | 'failed' | 'cancelled';
  /** The step under way, or why it failed. */
  message: string;
  percent: number;
  log: string[];
}

export interface EsphomeStatus {
  backEnd: 'local' | 'remote';
  /** Whether a build can be started. */
  available: boolean;
  version?: string;
  /** The program's path, or the Device Builder's address. */
  location?: string;
  /** What is missing. */
  problem?: string;
  installation?: EsphomeInstallation;
}

export interface EsphomeProblem {
  message: string;
  /** In the YAML, counted from 1. */
  line?: number;
}
