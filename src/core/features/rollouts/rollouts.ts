import PQueue from 'p-queue';
import type { z } from 'zod';
import { AppError, badRequest } from '@shared/api/errors';
import type { newRolloutSchema, Rollout, RolloutChoice, RolloutFields } from '@shared/entities/rollout';
import type { Job } from '@shared/jobs/job';
import { isOpen, isRollingOut, mayHaveNewFirmware } from '@shared/rollouts/rollout';
import { someNames } from '@shared/text/name-lists';
import type { EventLog } from '../../events/event-log';
import type { Collection } from '../../store/collection';
import { SYSTEM, type Actor } from '../../store/record-source';
import { actorOf, type JobsOfKind, type RunningJob } from '../jobs';
import type { RolloutDependencies } from './dependencies';
import { planRollout } from './plan';
import { RolloutProgress } from './progress';
import { RolloutRun } from './rollout-run';
import { setSleep } from './sleep-hold';

/** Later than this, nobody expects more devices to restart. */
const GOES_ON_WITHIN_MS = 3600_000;

/** No device of a running job can be renamed. */
interface JobData {
  devices: string[];
}

const notNow = (message: string) => new AppError(409, 'rollout_state', message);

function titleOf({ definition, site, tags = [], location, devices = [] }: Omit<RolloutChoice, 'waves'>): string {
  const named = [definition, site, location, ...tags].filter(Boolean).join(', ');
  return named || someNames(devices, 3) || 'All devices';
}

/** Starts and steers rollouts. While one is worked on, it is a job, whose id is its own. */
export class Rollouts {
  private readonly runs = new Map<string, RolloutRun>();
  private readonly jobs: JobsOfKind<JobData>;
  /** Two requests must not both find a device free. */
  private readonly turns = new PQueue({ concurrency: 1 });

  constructor(
    private readonly parts: RolloutDependencies,
    private readonly records: Collection<RolloutFields>,
    private readonly events: EventLog,
  ) {
    this.jobs = parts.jobs.define<JobData>({
      name: 'rollout',
      interrupted: 'Wirebench stopped during the rollout.',
      resume: ({ id }, awayMs) => {
        if (!isRollingOut(records.require(id))) throw new Error('It had just ended.');
        return this.workOn(id, awayMs > GOES_ON_WITHIN_MS);
      },
      onEnd: (job) => this.afterJob(job),
    });
  }

  plan(choice: RolloutChoice) {
    return planRollout(this.parts, choice, this.busyDevices());
  }

  start(
    { waves, healthySeconds, timeoutSeconds, ...choice }: z.output<typeof newRolloutSchema>,
    actor: Actor,
  ): Promise<Rollout> {
    return this.turns.add(async () => {
      const { devices: planned, leftOut, current, checks } = await this.plan({ ...choice, waves });
      const [refused] = leftOut;
      if (refused && (choice.devices || planned.length === 0))
        throw badRequest(`${refused.device}: ${refused.reason} No rollout was started.`);
      if (planned.length + current.length === 0) throw badRequest('No device matches.');
      const devices = planned.map(({ device }) => device);
      const fields: RolloutFields = {
        title: titleOf(choice),
        state: 'running',
        message: 'Starting',
        user: actor.user,
        devices,
        waves,
        healthySeconds,
        timeoutSeconds,
        checks: checks.map((definition) => ({ definition, state: 'waiting' })),
        targets: planned.map(({ device, simulated, wave, to }) => ({
          device,
          simulated,
          wave,
          state: 'waiting',
          to: { version: to },
        })),
      };
      return this.launch((await this.records.create(fields, actor, { quiet: true })).id, 'start', actor);
    });
  }

  pause(id: string, actor: Actor): Promise<Rollout> {
    return this.steer(id, ['running'], 'Only a running rollout can be paused.', async () => {
      await this.runs.get(id)?.pause();
      this.events.record(`rollouts/pause/${id}`, actor);
    });
  }

  resume(id: string, actor: Actor): Promise<Rollout> {
    return this.steer(id, ['paused'], 'Only a paused rollout can be resumed.', async ({ targets }) => {
      await this.change(id, { state: targets.some(({ fault }) => fault) ? 'reverting' : 'running' });
      await this.launch(id, 'resume', actor);
    });
  }

  stop(id: string, actor: Actor): Promise<Rollout> {
    return this.steer(id, ['paused'], 'Pause the rollout first.', async () => {
      await this.change(id, { state: 'halted', message: `Stopped by ${actor.user}. Each device stays as it is.` });
      this.events.record(`rollouts/stop/${id}`, actor);
    });
  }

  undo(id: string, actor: Actor): Promise<Rollout> {
    return this.steer(
      id,
      ['running', 'paused', 'done', 'halted'],
      'It is being put back already, or has been.',
      async (rollout) => {
        const run = this.runs.get(id);
        if (run && rollout.state === 'running')
          return run.undo().then(() => this.events.record(`rollouts/undo/${id}`, actor));
        const changed = rollout.targets.filter(mayHaveNewFirmware).map(({ device }) => device);
        const busy = changed.filter((name) => this.busyDevices(id).has(name));
        if (busy.length > 0) throw notNow(`Another rollout that has not ended has ${someNames(busy)}.`);
        if (changed.length === 0 && !isOpen(rollout))
          throw notNow('No device has its firmware, so there is nothing to undo.');
        await this.change(id, { state: 'undoing' });
        await this.launch(id, 'undo', actor);
      },
    );
  }

  /** For a sleeper that was out of reach when a rollout let go of it. */
  releaseSleeper(name: string): Promise<void> {
    const holds = ({ device, sleepSeconds }: Rollout['targets'][number]) =>
      device === name && sleepSeconds !== undefined;
    const left = this.records.all().filter((each) => !isRollingOut(each) && each.targets.some(holds));
    if (left.length === 0) return Promise.resolve();
    return this.turns.add(async () => {
      for (const { id } of left.filter((each) => !isRollingOut(this.records.require(each.id)))) {
        const progress = new RolloutProgress(this.records, id);
        const target = progress.rollout.targets.find(holds);
        if (target && (await setSleep(this.parts.devices, target, target.sleepSeconds!, SYSTEM)))
          await progress.set(target, { sleepSeconds: undefined });
      }
    });
  }

  /** A crash can come between the record's write and its job's. */
  async pauseThoseWithoutJob(): Promise<void> {
    for (const { id } of this.records.all().filter(isRollingOut))
      if (!['queued', 'running'].includes(this.jobs.get(id)?.state ?? ''))
        await this.change(id, { state: 'paused', message: 'Wirebench stopped.' });
  }

  private steer(id: string, from: Rollout['state'][], refusal: string, change: (rollout: Rollout) => Promise<unknown>) {
    return this.turns.add(async () => {
      if (!isRollingOut(this.records.require(id)) && this.jobs.get(id)) await this.parts.jobs.untilEnded(id);
      const rollout = this.records.require(id);
      if (!from.includes(rollout.state)) throw notNow(`${refusal} This one is ${rollout.state}.`);
      await change(rollout);
      return this.records.read(id);
    });
  }

  private change(id: string, changes: Partial<RolloutFields>) {
    return this.records.update(id, { ...changes, isPausing: null }, SYSTEM, { quiet: true });
  }

  private busyDevices(except?: string): Set<string> {
    return new Set(this.records.all().flatMap((each) => (isOpen(each) && each.id !== except ? each.devices : [])));
  }

  private async launch(id: string, deed: string, actor: Actor): Promise<Rollout> {
    const { title, devices, targets } = this.records.require(id);
    const simulated = targets.length > 0 && targets.every((each) => each.simulated);
    await this.jobs.start({ id, title: `Roll out to ${title}`, simulated, data: { devices } }, actor, this.workOn(id))
      .stored;
    this.events.record(`rollouts/${deed}/${id}`, actor, { title, devices: devices.length });
    return this.records.read(id);
  }

  private workOn(id: string, pauses = false) {
    const progress = new RolloutProgress(this.records, id);
    if (pauses && progress.rollout.state === 'running') progress.rollout.isPausing = true;
    const run = new RolloutRun(this.parts, progress);
    this.runs.set(id, run);
    return (job: RunningJob<JobData>) => run.work(job as RunningJob<unknown>);
  }

  /** A job that was cancelled, or failed by itself, leaves its rollout paused where it was. */
  private async afterJob(job: Job<JobData>): Promise<void> {
    const { id, state, message } = job;
    this.runs.delete(id);
    const rollout = this.records.get(id);
    if (!rollout) return;
    if (isRollingOut(rollout)) {
      const cause = state === 'cancelled' ? 'Its job was cancelled.' : message;
      await this.change(
        id,
        rollout.state === 'undoing'
          ? { state: 'halted', message: `The undo was cut short. ${cause}` }
          : { state: 'paused', message: cause },
      );
    }
    const ended = this.records.require(id);
    this.events.record(`rollouts/${ended.state}/${id}`, actorOf(job), { title: ended.title, message: ended.message });
  }
}
