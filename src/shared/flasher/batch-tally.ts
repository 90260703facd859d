import type { FlashRecord } from '../entities/flash';

type Attempt = Pick<FlashRecord, 'mac' | 'device' | 'port'>;

/** An attempt that failed before the board answered has no MAC, and is known by its device or else its port. */
export function isRetryOf(later: Attempt, earlier: Attempt): boolean {
  if (earlier.mac && later.mac) return earlier.mac === later.mac;
  if (earlier.device && later.device) return earlier.device === later.device;
  return !earlier.mac && earlier.port === later.port;
}

/** Only a board that was checked has passed. */
export function verdictOf({ result, check }: Pick<FlashRecord, 'result' | 'check'>) {
  if (result !== 'written' || !check) return result;
  return ({ waiting: 'checking', passed: 'passed', failed: 'check failed' } as const)[check];
}

export type EndedAttempt = Attempt & Pick<FlashRecord, 'result' | 'check'>;

/** Each board counts once, by its last attempt. The flashes come newest first. */
export function verdictsOf(flashes: EndedAttempt[]): string[] {
  const latest = flashes.filter((flash, at) => !flashes.some((later, its) => its < at && isRetryOf(later, flash)));
  return latest.map((flash) => verdictOf(flash).replace('check failed', 'failed'));
}

/** `2 passed, 1 failed`. */
export function tallyOf(flashes: EndedAttempt[]): string {
  const verdicts = verdictsOf(flashes);
  const counts = ['passed', 'written', 'checking', 'failed', 'cancelled'].flatMap((verdict) => {
    const count = verdicts.filter((each) => each === verdict).length;
    return count > 0 ? `${count} ${verdict === 'written' ? 'written but not checked' : verdict}` : [];
  });
  return counts.join(', ');
}
