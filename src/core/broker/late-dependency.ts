/** A part that a feature supplies after the broker has started. Clients that need it sooner wait for it. */
export class LateDependency<Part> {
  current?: Part;
  private waiting: ((part: Part) => void)[] = [];

  /** Returns the function that takes the part out again. */
  fill(part: Part): () => void {
    this.current = part;
    for (const resume of this.waiting.splice(0)) resume(part);
    return () => {
      if (this.current === part) this.current = undefined;
    };
  }

  use(work: (part: Part) => void): void {
    if (this.current) work(this.current);
    else this.waiting.push(work);
  }
}
