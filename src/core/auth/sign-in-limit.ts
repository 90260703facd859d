import { AppError } from '@shared/api/errors';
import { QueuePerKey } from '../queue-per-key';

const WINDOW_MS = 60_000;
const FAILURES_PER_USER = 10;
const FAILURES_PER_ADDRESS = 30;

/** Limits failed sign-ins from each address. Its attempts take turns, so a burst cannot outrun the count. */
export class SignInLimit {
  private failures: { at: number; address: string; username: string; guess?: string }[] = [];
  private readonly turns = new QueuePerKey();

  /** A `guess` that has just failed fails again without being counted: repeating it tells nobody anything. */
  attempt<T>(
    address: string,
    username: string,
    check: () => Promise<T | undefined>,
    guess?: string,
  ): Promise<T | undefined> {
    return this.turns.add(address, async () => {
      this.refuseIfSpent(address, username);
      if (guess && this.failures.some((failure) => failure.guess === guess)) return undefined;
      const outcome = await check();
      if (outcome === undefined) this.failures.push({ at: performance.now(), address, username, guess });
      return outcome;
    });
  }

  private refuseIfSpent(address: string, username: string): void {
    this.failures = this.failures.filter(({ at }) => at > performance.now() - WINDOW_MS);
    const fromAddress = this.failures.filter((failure) => failure.address === address);
    const forUser = fromAddress.filter((failure) => failure.username === username);
    if (fromAddress.length < FAILURES_PER_ADDRESS && forUser.length < FAILURES_PER_USER) return;
    throw new AppError(429, 'rate_limited', 'Too many failed sign-ins. Wait a minute and try again.');
  }
}
