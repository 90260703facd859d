import type { Refusal } from '@shared/broker/broker-status';

const KEPT = 200;

/** The latest things that the broker turned down, so that a user can see why a board does not get in. */
export class Refusals {
  private readonly entries = new Map<string, Refusal>();

  add(username: string, address: string, reason: string): void {
    const refusal = { username: username.slice(0, 100), address, reason: reason.slice(0, 300) };
    const key = JSON.stringify(refusal);
    const count = (this.entries.get(key)?.count ?? 0) + 1;
    this.entries.delete(key);
    this.entries.set(key, { ...refusal, at: Date.now(), count });
    if (this.entries.size > KEPT) this.entries.delete(this.entries.keys().next().value!);
  }

  newestFirst(): Refusal[] {
    return [...this.entries.values()].reverse();
  }
}
