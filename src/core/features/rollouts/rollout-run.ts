import { setMaxListeners } from 'node:events';
import { AppError, messageOf } from '@shared/api/errors';
import { summaryOf } from '@shared/checks/check';
import type { Rollout, RolloutTarget } from '@shared/entities/rollout';
import { unlessAborted } from '@shared/waiting';
import { mayHaveNewFirmware } from '@shared/rollouts/rollout';
import { someNames } from '@shared/text/name-lists';
import type { Outcome, RunningJob } from '../jobs';
import { DeviceFault, DeviceTurn } from './device-turn';
import type { RolloutDependencies } from './dependencies';
import type { RolloutProgress } from './progress';

const isToDo = ({ state }: RolloutTarget) => ['waiting', 'sending', 'watching'].includes(state);
const namesOf = (targets: RolloutTarget[]) => someNames(targets.map(({ device }) => device));

/** Works on a rollout from its stored state until it has ended or is paused. */
export class RolloutRun {
  private readonly rollout: Rollout;
  private readonly pausing = new AbortController();
  /** A device has failed, or the user has asked for an undo. */
  private readonly turning = new AbortController();

  constructor(
    private readonly parts: RolloutDependencies,
    readonly progress: RolloutProgress,
  ) {
    this.rollout = progress.rollout;
    if (this.rollout.isPausing) this.pausing.abort();
  }

  async pause(): Promise<void> {
    await this.progress.set(this.rollout, { isPausing: true });
    this.pausing.abort();
  }

  async undo(): Promise<void> {
    await this.progress.set(this.rollout, { state: 'undoing', isPausing: undefined });
    this.turning.abort();
  }

  async work(run: RunningJob<unknown>): Promise<Outcome> {
    const { rollout } = this;
    await this.startTwins(run);
    if (rollout.state === 'running') await this.check(run);
    if (rollout.state === 'running' && this.hasFailedCheck) await this.progress.set(rollout, { state: 'reverting' });
    for (
      let next = rollout.targets.find(isToDo);
      next && rollout.state === 'running';
      next = rollout.targets.find(isToDo)
    ) {
      const { wave } = next;
      const targets = rollout.targets.filter((each) => each.wave === wave);
      if (rollout.isPausing && !targets.some((each) => isToDo(each) && mayHaveNewFirmware(each)))
        return this.end('paused', `Paused before ${next.device}.`);
      await this.say(run, `Wave ${wave} of ${rollout.targets.at(-1)!.wave}`);
      await this.withTurns(run, targets, (turns) => this.rollWave(run, turns));
    }
    if (rollout.state === 'running')
      return this.end(
        'done',
        rollout.targets.length > 0 ? 'Every device runs its new firmware.' : 'Every device was up to date.',
      );
    return this.goBack(run);
  }

  /** Going by what is stored, since a crash can come between a check's verdict and the rollout's turning back. */
  private get hasFailedCheck(): boolean {
    return this.rollout.checks.some(({ state }) => state === 'failed');
  }

  /** A twin ends with Wirebench. It starts again with the firmware that it had, as a board would still have it. */
  private async startTwins(run: RunningJob<unknown>): Promise<void> {
    const { state, targets } = this.rollout;
    for (const { device } of targets.filter(
      (each) => each.simulated && (state === 'running' || mayHaveNewFirmware(each)),
    ))
      await this.parts.simulations
        .restartTwin(device)
        .catch((error: unknown) => run.log(`${device}: ${messageOf(error)}`));
  }

  private async check(run: RunningJob<unknown>): Promise<void> {
    const { checks, devices } = this.parts;
    const signal = AbortSignal.any([run.signal, this.pausing.signal, this.turning.signal]);
    for (const check of this.rollout.checks.filter(({ state }) => state === 'waiting')) {
      if (this.hasFailedCheck) return;
      await this.say(run, `Running the checks of ${check.definition} on a twin`);
      const device = this.rollout.devices.find(
        (name) => devices.devices.get(name)?.deviceDefinition === check.definition,
      );
      try {
        signal.throwIfAborted();
        if (device) await devices.requireTrust(device, run.actor);
        const result = await unlessAborted((await checks.runOnTwin(check.definition, run.actor)).ended, signal);
        const { state, failure } = result;
        const message = state === 'broken' ? `No twin could run them. ${failure?.message}` : summaryOf(result);
        await this.progress.set(check, {
          state: state === 'broken' ? 'skipped' : state === 'passed' ? state : 'failed',
          message,
        });
      } catch (error) {
        if (signal.aborted) return run.signal.throwIfAborted();
        if (!(error instanceof AppError)) throw error;
        await this.progress.set(check, { state: 'skipped', message: `No twin could run them. ${error.message}` });
      }
      run.log(check.message!);
    }
  }

  private async rollWave(run: RunningJob<unknown>, turns: DeviceTurn[]): Promise<void> {
    const signal = AbortSignal.any([run.signal, this.turning.signal]);
    const beforeSending = AbortSignal.any([signal, this.pausing.signal]);
    setMaxListeners(0, signal, beforeSending);
    const attempt = ({ target }: DeviceTurn, step: Promise<void>) =>
      step.catch(async (error: unknown) => {
        if (signal.aborted || (beforeSending.aborted && target.state === 'waiting')) return;
        Object.assign(target, {
          fault: messageOf(error),
          advice: error instanceof DeviceFault ? error.advice : undefined,
        });
        run.log(`${target.device}: ${target.fault}`);
        const stored = this.progress.set(this.rollout, { state: 'reverting', isPausing: undefined });
        this.turning.abort();
        await stored;
      });
    const waiting = turns.filter(({ target }) => target.state === 'waiting');
    const begun = turns.filter(({ target }) => isToDo(target) && target.state !== 'waiting');
    const update = (turn: DeviceTurn) => attempt(turn, turn.update(beforeSending, signal));
    async function begin(): Promise<void> {
      // Nothing is sent until all are built and all that stay awake are there, which spares the others a way back.
      for (const turn of waiting) if (!beforeSending.aborted) await attempt(turn, turn.build(beforeSending));
      await Promise.all(
        waiting.map((turn) => attempt(turn, (async () => (turn.sleeps ? undefined : turn.reach(beforeSending)))())),
      );
      if (!beforeSending.aborted) await Promise.all(waiting.map(update));
    }
    await Promise.all([begin(), ...begun.map(update)]);
    run.signal.throwIfAborted();
    // These turns know what each device has said since it was sent something.
    if (this.rollout.state !== 'running') await this.putBack(run, turns);
  }

  private async goBack(run: RunningJob<unknown>): Promise<Outcome> {
    const { rollout } = this;
    const { targets, checks } = rollout;
    const failed = targets.find(({ fault }) => fault);
    // After a crash, the failed wave may still be on its way back.
    const isDue = (each: RolloutTarget) =>
      each.wave === failed?.wave && mayHaveNewFirmware(each) && each.state !== 'stranded';
    if (rollout.state === 'reverting')
      await this.withTurns(run, targets.filter(isDue), (turns) => this.putBack(run, turns));
    if (rollout.state === 'undoing')
      await this.withTurns(run, targets.filter(mayHaveNewFirmware), (turns) => this.putBack(run, turns));
    for (const target of targets)
      if (target.state === 'waiting') Object.assign(target, { state: 'untouched', message: 'Nothing was sent.' });

    const inState = (state: RolloutTarget['state']) => targets.filter((each) => each.state === state);
    const check = checks.find(({ state }) => state === 'failed');
    const told = [
      rollout.state === 'reverting' &&
        (failed
          ? `Wave ${failed.wave} failed at ${failed.device}. ${failed.fault}`
          : `The checks of ${check?.definition} failed on its twin. ${check?.message}`),
      inState('restored').length > 0 && `Put back: ${namesOf(inState('restored'))}.`,
      inState('stranded').length > 0 && `Could not be put back: ${namesOf(inState('stranded'))}.`,
      inState('updated').length > 0 && `Still on the new firmware: ${namesOf(inState('updated'))}.`,
      inState('untouched').length === targets.length && 'No device was changed.',
    ];
    return this.end(
      rollout.state === 'undoing' && inState('stranded').length === 0 ? 'undone' : 'halted',
      told.filter(Boolean).join(' '),
    );
  }

  private async putBack(run: RunningJob<unknown>, turns: DeviceTurn[]): Promise<void> {
    const changed = turns.map(({ target }) => target).filter(mayHaveNewFirmware);
    if (changed.length > 0) await this.say(run, `Putting ${namesOf(changed)} back`);
    setMaxListeners(0, run.signal);
    await Promise.allSettled(turns.map((turn) => turn.putBack(run.signal)));
    run.signal.throwIfAborted();
  }

  /** Whatever ends the work, no sleeper is left awake by it. */
  private async withTurns(
    run: RunningJob<unknown>,
    targets: RolloutTarget[],
    work: (turns: DeviceTurn[]) => Promise<void>,
  ) {
    const turns = targets.map((target) => new DeviceTurn(this.parts, this.progress, run, target));
    try {
      await work(turns);
    } finally {
      for (const turn of turns) turn.close();
      await Promise.allSettled(turns.map((turn) => turn.release()));
    }
  }

  private say(run: RunningJob<unknown>, message: string): Promise<void> {
    const { targets } = this.rollout;
    run.log(message);
    run.progress(message, (100 * targets.filter((each) => !isToDo(each)).length) / Math.max(1, targets.length));
    return this.progress.set(this.rollout, { message });
  }

  private async end(state: Rollout['state'], message: string): Promise<Outcome> {
    await this.progress.set(this.rollout, { state, message, isPausing: undefined });
    return { state: state === 'halted' ? 'failed' : 'succeeded', message };
  }
}
