/** Tables take turns to write, so that a rule across two of them, such as a reference, is judged on stored facts. */
export class WriteQueue {
  private last: Promise<void> = Promise.resolve();

  /** `work` must not reject. */
  add(work: () => Promise<void>): void {
    this.last = this.last.then(work);
  }

  async idle(): Promise<void> {
    for (let seen; seen !== this.last;) await (seen = this.last);
  }
}
