import { MAX_STEPS, type CheckStep } from './check';
import { isCommandEndpoint, isStateEndpoint } from '../links/mqtt-topics';

/** What a device says later than this after an action is not taken for its effect. */
const EFFECT_MS = 10_000;
/** A shorter press is an ordinary one. */
const LONG_PRESS_MS = 1000;

const isOnOrOff = (payload: unknown) => payload === 'ON' || payload === 'OFF';

/** Turns what is done to a twin, and what it answers, into the steps of a check. */
export class Recorder {
  readonly steps: CheckStep[] = [];
  private lastAction = -Infinity;
  /** The steps from here on are effects of the last action. */
  private effectsFrom = 0;
  private readonly pressedAt = new Map<string, number>();

  /** `states` is what each endpoint last said. */
  constructor(private readonly states: Map<string, string>) {}

  set(endpoint: string, value: string, now: number): void {
    const held = now - this.lastAction;
    if (value === 'OFF' && this.pressedAt.get(endpoint) === this.lastAction && held > LONG_PRESS_MS)
      this.add({ do: 'wait', seconds: Math.min(600, Math.round(held / 100) / 10) });
    if (value === 'ON') this.pressedAt.set(endpoint, now);
    this.act({ do: 'set', endpoint, value }, now);
  }

  /** A message on one of the device's topics. */
  hear(endpoint: string, value: string, now: number, isCommand = isCommandEndpoint(endpoint)): void {
    if (isCommand) return this.act({ do: 'send', endpoint, value }, now);
    if (!isStateEndpoint(endpoint) || this.states.get(endpoint) === value) return;
    this.states.set(endpoint, value);
    if (now - this.lastAction > EFFECT_MS) return;
    // Of a value that moves, only where it ends is expected.
    const earlier = this.steps.findIndex(
      (step, at) => at >= this.effectsFrom && step.do === 'expect' && step.endpoint === endpoint,
    );
    if (earlier >= 0 && !isOnOrOff(value)) this.steps.splice(earlier, 1);
    this.add({ do: 'expect', endpoint, value, seconds: Math.ceil((now - this.lastAction) / 1000) + 4 });
  }

  private act(step: CheckStep, now: number): void {
    this.add(step);
    this.lastAction = now;
    this.effectsFrom = this.steps.length;
  }

  private add(step: CheckStep): void {
    if (this.steps.length < MAX_STEPS) this.steps.push(step);
  }
}
