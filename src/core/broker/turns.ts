/** Something that messages wait for. Those that share a sync to disk share one of these. */
interface Wait {
  work: Promise<unknown>;
  settled: boolean;
  error?: unknown;
}

interface Turn {
  wait?: Wait;
  next(error?: unknown): void;
}

/** Keeps one connection's messages in order, though some wait to be stored and others need not. */
export class Turns {
  private turns: Turn[] = [];
  private first = 0;
  private latest?: Wait;

  /** Calls `next` once `work` has settled and every earlier turn has been taken. */
  after(work: Promise<unknown> | undefined, next: Turn['next']): void {
    if (!work && this.turns.length === 0) return next();
    this.turns.push({ wait: work && this.waitFor(work), next });
  }

  private waitFor(work: Promise<unknown>): Wait {
    if (this.latest?.work === work && !this.latest.settled) return this.latest;
    const wait: Wait = (this.latest = { work, settled: false });
    work.then(
      () => this.settle(wait),
      (error) => this.settle(wait, error),
    );
    return wait;
  }

  private settle(wait: Wait, error?: unknown): void {
    wait.settled = true;
    wait.error = error;
    for (let turn = this.turns[this.first]; turn && turn.wait?.settled !== false; turn = this.turns[this.first]) {
      this.first++;
      turn.next(turn.wait?.error);
    }
    if (this.first * 2 < this.turns.length) return;
    this.turns = this.turns.slice(this.first);
    this.first = 0;
  }
}
