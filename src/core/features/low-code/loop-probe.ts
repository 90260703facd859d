import { setTimeout as sleep } from 'node:timers/promises';

/** A message that comes during a run, or this soon after it, may be an answer to it. */
const ANSWER_MS = 1000;
const FIRST_PATIENCE = 25;
const MAX_PATIENCE = 1600;
const MIN_SILENCE_MS = 250;
/** How often the messages must stop and start with the task. */
const PROOFS = 3;
const LOOK_AGAIN_MS = 25;

const REASON =
  'It kept starting itself through a device or an API, and was stopped: its messages came only as answers to its own runs. Narrow its topic.';

/** One task's runs that messages start. */
export interface ProbedRuns {
  /** How long none has been running. */
  idleMs(): number;
  /** While held, they wait in line. */
  hold(isHeld: boolean): void;
  cancelWaiting(reason: string): Promise<void>;
}

/**
 * Finds a loop that leaves Wirebench, where no message can be traced. From here it looks like a busy device, so the
 * task is held back for a moment: a busy device talks on, and a loop falls silent until the task runs again.
 */
export class LoopProbe {
  private lastMessageAt = 0;
  private longestGap = 0;
  /** Messages in a row that may be answers. */
  private streak = 0;
  private patience = FIRST_PATIENCE;
  private silences = 0;
  private isProbing = false;
  private isClosed = false;

  constructor(private readonly runs: ProbedRuns) {}

  /** Call before the message's run is asked for. */
  hear(): void {
    const gap = performance.now() - this.lastMessageAt;
    this.lastMessageAt += gap;
    if (this.isProbing) return;
    if (this.runs.idleMs() > ANSWER_MS) return this.startOver();
    if (this.streak > 0) this.longestGap = Math.max(this.longestGap, gap);
    if (++this.streak >= this.patience) void this.probe();
  }

  close(): void {
    this.isClosed = true;
    this.runs.hold(false);
  }

  private startOver(): void {
    this.streak = this.silences = this.longestGap = 0;
  }

  private async probe(): Promise<void> {
    const isProven = this.silences === PROOFS;
    this.isProbing = true;
    this.runs.hold(true);
    // A gap includes the last silence, so each is longer than the one before, and no steady rhythm fits them all.
    const isSilent = await this.fallsSilent(isProven ? ANSWER_MS : Math.max(MIN_SILENCE_MS, 1.5 * this.longestGap));
    if (this.isClosed) return;
    if (!isSilent) this.patience = Math.min(4 * this.patience, MAX_PATIENCE);
    else if (isProven) await this.runs.cancelWaiting(REASON);
    if (isSilent && !isProven) this.silences++;
    else this.startOver();
    this.isProbing = false;
    this.runs.hold(false);
  }

  /** False once a message has come too late to be an answer. */
  private async fallsSilent(forMs: number): Promise<boolean> {
    while (!this.isClosed) {
      await sleep(LOOK_AGAIN_MS);
      const [quiet, idle] = [performance.now() - this.lastMessageAt, this.runs.idleMs()];
      if (idle - quiet > ANSWER_MS) break;
      if (Math.min(quiet, idle) > forMs) return true;
    }
    return false;
  }
}
