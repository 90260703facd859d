import { once, EventEmitter } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { describeStep, payloadOfStep, type Check, type CheckResult, type CheckStep } from '@shared/checks/check';
import { meets } from '@shared/checks/expectation';
import { messageOf } from '@shared/api/errors';

/** Ends a check without a verdict: its operator passed over it, or its run was cancelled. */
export class CheckSkipped extends Error {}

/** What a device has said, for steps to wait on. */
export class Readings {
  private readonly latest = new Map<string, string>();
  /** Since the last step that did something, so that a state that passes quickly is not missed. */
  private readonly recent = new Map<string, string[]>();
  private readonly news = new EventEmitter();

  hear(endpoint: string, payload: string): void {
    if (endpoint === 'debug') return;
    this.latest.set(endpoint, payload);
    this.recent.set(endpoint, [...(this.recent.get(endpoint) ?? []).slice(-100), payload]);
    this.news.emit('message');
  }

  startOver(): void {
    this.recent.clear();
  }

  /** Resolves once the endpoint says this, or has since the last action. */
  async shows(endpoint: string, expected: string, signal: AbortSignal): Promise<string> {
    for (;;) {
      const said = [...(this.recent.get(endpoint) ?? []), this.latest.get(endpoint)];
      const found = said.find((payload) => payload !== undefined && meets(expected, payload));
      if (found !== undefined) return found;
      await once(this.news, 'message', { signal });
    }
  }

  /** As `shows`, within a time. What came before the match cannot meet a later step. */
  async expect(endpoint: string, expected: string, seconds: number, signal: AbortSignal): Promise<string> {
    const late = new AbortController();
    const timer = setTimeout(() => late.abort(), seconds * 1000);
    try {
      const found = await this.shows(endpoint, expected, AbortSignal.any([signal, late.signal]));
      const recent = this.recent.get(endpoint);
      recent?.splice(0, recent.indexOf(found) + 1);
      return `Got ${found.slice(0, 200) || 'nothing'}`;
    } catch {
      signal.throwIfAborted();
      const last = this.latest.get(endpoint);
      throw new Error(last === undefined ? 'Nothing came.' : `It was ${last.slice(0, 200) || 'empty'}.`);
    } finally {
      clearTimeout(timer);
    }
  }
}

/** A twin or a real board. */
export interface CheckTarget {
  readings: Readings;
  set(step: Extract<CheckStep, { do: 'set' }>): Promise<void>;
  send(endpoint: string, payload: string): Promise<void>;
}

export const unstarted = ({ name, steps }: Check): CheckResult => ({
  name,
  state: 'waiting',
  seconds: 0,
  steps: steps.map((step) => ({ text: describeStep(step), state: 'waiting' })),
});

/** Ends a check, and with it the steps that were not reached. */
export function conclude(result: CheckResult, state: CheckResult['state']): void {
  result.state = state;
  for (const step of result.steps) if (step.state === 'waiting' || step.state === 'running') step.state = 'skipped';
}

async function take(step: CheckStep, target: CheckTarget, signal: AbortSignal): Promise<string | void> {
  if (step.do === 'expect') return target.readings.expect(step.endpoint, payloadOfStep(step), step.seconds, signal);
  if (step.do === 'wait') await sleep(step.seconds * 1000, undefined, { signal });
  target.readings.startOver();
  if (step.do === 'set') await target.set(step);
  if (step.do === 'send') await target.send(step.endpoint, payloadOfStep(step));
}

/** Takes the steps in turn, up to the first that fails, and writes how each went into `result` as it goes. */
export async function runCheck(check: Check, result: CheckResult, target: CheckTarget, signal: AbortSignal) {
  const began = performance.now();
  result.state = 'running';
  for (const [index, step] of check.steps.entries()) {
    const shown = Object.assign(result.steps[index]!, { state: 'running' });
    try {
      signal.throwIfAborted();
      Object.assign(shown, { detail: await take(step, target, signal), state: 'passed' });
    } catch (error) {
      const cause: unknown = signal.aborted ? signal.reason : error;
      const state = cause instanceof CheckSkipped ? 'skipped' : 'failed';
      Object.assign(shown, { state, detail: messageOf(cause) });
      conclude(result, state);
      break;
    }
  }
  if (result.state === 'running') result.state = 'passed';
  result.seconds = (performance.now() - began) / 1000;
}
