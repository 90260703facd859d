import type { BoardIdentity } from './bootloader';
import { formatSize } from './protocol';

export type FlashState = 'initializing' | 'preparing' | 'erasing' | 'writing' | 'finished' | 'error';

export interface FlashProgress {
  state: FlashState;
  message: string;
  /** From 0 to 100, in the steps that can tell. */
  percent?: number;
  board?: BoardIdentity;
}

export interface FlashResult {
  board: BoardIdentity;
  baudRate: number;
  /** The firmware's size, and how much of it had to be written. */
  bytesTotal: number;
  bytesWritten: number;
  /** False where the port has no reset line. */
  restarted: boolean;
  warnings: string[];
}

export const ERASED_MESSAGE = 'The whole flash is erased. Verified by MD5.';

export function describeResult({ bytesWritten, bytesTotal, baudRate, restarted }: FlashResult): string {
  const written =
    bytesWritten === 0
      ? 'The board already had this firmware.'
      : `Wrote the ${formatSize(bytesWritten)} that differed, of ${formatSize(bytesTotal)}, at ${baudRate} baud.`;
  return `${written} Verified by MD5.${restarted ? '' : ' Reset the board to start it.'}`;
}
