import { payloadOfStep, type Check, type CheckRun, type CheckStep } from '@shared/checks/check';
import type { Subsystem } from '@shared/definitions/subsystem';
import { titleOfEndpoint } from '@shared/links/mqtt-topics';
import type { MqttLink } from '../links';
import { CheckSkipped, conclude, Readings, runCheck } from './run-check';

export type Answer = 'done' | 'skip';

const ANSWER_SECONDS = 300;

/** For a step that brings no words of its own. */
function questionFor(step: Extract<CheckStep, { do: 'set' }>, subsystems: Subsystem[]): string {
  const part = subsystems.find(({ monitors }) => monitors.some(({ endpoint }) => endpoint === step.endpoint));
  const name = `"${part?.label ?? titleOfEndpoint(step.endpoint).toLowerCase()}"`;
  const value = payloadOfStep(step);
  if (part?.type === 'nfc') return value ? `Hold the tag ${value} on the reader.` : 'Take the tag away.';
  if (/^(on|off)$/i.test(value)) return /^on$/i.test(value) ? `Press and hold ${name}.` : `Let go of ${name}.`;
  return `Make ${name} read ${value}.`;
}

/** Runs a definition's checks on a real board. An input is set by the operator, whom `run.question` asks. */
export class BoardChecks {
  private onAnswer?: (answer: Answer) => void;

  constructor(
    private readonly run: CheckRun,
    private readonly link: MqttLink,
    private readonly device: { name: string; subsystems: Subsystem[] },
    private readonly onQuestion?: (question?: string) => void,
  ) {}

  /** Whether a question was open. */
  answer(answer: Answer): boolean {
    this.onAnswer?.(answer);
    return this.onAnswer !== undefined;
  }

  async start(checks: Check[], signal: AbortSignal): Promise<void> {
    const { run, link, device } = this;
    const readings = new Readings();
    const stop = link.listen(device.name, ({ endpoint, text }) => readings.hear(endpoint, text));
    const target = {
      readings,
      set: (step: Extract<CheckStep, { do: 'set' }>) => this.ask(step, readings, signal),
      send: (endpoint: string, payload: string) => link.send(device.name, endpoint, payload),
    };
    run.state = 'running';
    try {
      for (const [index, check] of checks.entries()) {
        if (check.twinOnly) conclude(run.checks[index]!, 'skipped');
        else await runCheck(check, run.checks[index]!, target, signal);
        signal.throwIfAborted();
      }
    } finally {
      stop();
    }
  }

  /** Goes on when the board shows that it was done, since a hand that holds a button cannot click. */
  private async ask(step: Extract<CheckStep, { do: 'set' }>, readings: Readings, signal: AbortSignal): Promise<void> {
    const answered = new AbortController();
    const timer = setTimeout(() => answered.abort('late'), ANSWER_SECONDS * 1000);
    this.onAnswer = (answer) => answered.abort(answer);
    this.run.question = step.ask || questionFor(step, this.device.subsystems);
    this.onQuestion?.(this.run.question);
    try {
      await readings.shows(step.endpoint, payloadOfStep(step), AbortSignal.any([signal, answered.signal]));
    } catch {
      signal.throwIfAborted();
      if (answered.signal.reason === 'skip') throw new CheckSkipped('The operator passed over it.');
      if (answered.signal.reason === 'late') throw new Error(`Nobody answered within ${ANSWER_SECONDS} s.`);
    } finally {
      clearTimeout(timer);
      this.onAnswer = this.run.question = undefined;
      this.onQuestion?.();
    }
  }
}
