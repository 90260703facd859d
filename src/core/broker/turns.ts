interface Turn {
  ready: boolean;
  error?: unknown;
  next(error?: unknown): void;
}

/** Keeps one connection's messages in order, though some wait to be stored and others need not. */
export class Turns {
  private turns: Turn[] = [];
  private first = 0;

  /** Calls `next` once `work` has settled and every earlier turn has been taken. */
  after(work: Promise<unknown> | undefined, next: Turn['next']): void {
    if (!work && this.turns.length === 0) return next();
    const turn: Turn = { ready: !work, next };
    this.turns.push(turn);
    work?.then(
      () => this.settle(turn),
      (error) => this.settle(turn, error),
    );
  }

  private settle(settled: Turn, error?: unknown): void {
    settled.ready = true;
    settled.error = error;
    for (let turn = this.turns[this.first]; turn?.ready; turn = this.turns[this.first]) {
      this.first++;
      turn.next(turn.error);
    }
    if (this.first * 2 < this.turns.length) return;
    this.turns = this.turns.slice(this.first);
    this.first = 0;
  }
}
