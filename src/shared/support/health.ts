export interface Health {
  status: 'ok' | 'disk_full';
  started: string;
  /** What is wrong, and what to do about it. */
  problem?: string;
}
