import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '@shared/api/errors';
import type { RolloutFirmware, RolloutTarget } from '@shared/entities/rollout';
import { unlessAborted } from '@shared/waiting';
import type { Alert } from '@shared/devices/device-state';
import { mayHaveNewFirmware } from '@shared/rollouts/rollout';
import { mismatchOf } from '../devices';
import type { RunningJob } from '../jobs';
import { DeviceSight } from './device-sight';
import type { RolloutDependencies } from './dependencies';
import type { RolloutProgress } from './progress';
import { setSleep, sleepControlOf } from './sleep-hold';

const LOOK_MS = 100;
/** For a board that has just connected to tell its build, and for one that has just taken an image to restart. */
const SETTLE_SECONDS = 3;
/** A board that crashes as it starts takes an update only in safe mode, after ten tries. */
const PATIENCE_GOING_BACK = 3;
/** As long as presence takes to give a sleeper up. */
const SLEEP_CYCLES = 3;

const CHECK_ON_SITE = 'On site, check its power and its network.';
const FLASH_ON_SITE =
  'On site, switch it off and on, and choose Undo. If it still does not answer, plug it in by USB and flash its previous firmware from the flash log.';

const keyOf = ({ kind, since }: Alert) => `${kind} ${since}`;

/** A fault of the device, as opposed to the rollout's being stopped. */
export class DeviceFault extends Error {
  constructor(
    message: string,
    readonly advice?: string,
  ) {
    super(message);
  }
}

/** One device's way through a rollout. Each step begins from what is stored, so any of them can follow a crash. */
export class DeviceTurn {
  private readonly sight: DeviceSight;
  private readonly name: string;
  /** The report of a sleep duration that a hold was last sent for. */
  private answered?: object;

  constructor(
    private readonly parts: RolloutDependencies,
    private readonly progress: RolloutProgress,
    private readonly run: RunningJob<unknown>,
    readonly target: RolloutTarget,
  ) {
    this.name = target.device;
    this.sight = new DeviceSight(parts.devices, this.name, target.simulated);
  }

  get sleeps(): boolean {
    return this.target.sleepSeconds !== undefined || this.parts.devices.presenceFactsOf(this.name).sleeps;
  }

  async build(signal: AbortSignal): Promise<void> {
    const { devices, firmware, simulations } = this.parts;
    const { name, target, run } = this;
    if (target.to.image) return;
    await this.say('Building');
    const twin = target.simulated ? simulations.deviceTwins.get(name) : undefined;
    let to: RolloutFirmware;
    if (twin) {
      if (!(await twin.isBuilt())) await devices.requireTrust(name, run.actor);
      const { image, version, buildId } = await twin.buildUpdate(signal, () => {});
      to = { version, buildId, image: await twin.programs.keep(image) };
    } else {
      const build = await firmware.builds.request(name, run.actor, { parent: run.job.id });
      const { data, message } = await unlessAborted(build.ended, signal);
      if (!data.firmware) throw new Error(message);
      const { configurationVersion: version, buildId, id } = firmware.library.records.require(data.firmware);
      to = { version, buildId, image: id };
    }
    if (to.version !== target.to.version) throw new Error('Its configuration has changed since the rollout began.');
    await this.progress.set(target, { to, message: 'Built' });
  }

  /** Waits until it is online, and for a sleeper until it is held awake. */
  async reach(signal: AbortSignal): Promise<void> {
    if (this.sleeps || !this.sight.isUp)
      await this.say(this.sleeps ? 'Waiting for it to wake' : 'Waiting for it to come online');
    const seconds = this.patience();
    if (!(await this.until(async () => (await this.hold()) && this.sight.isUp, seconds, signal)))
      throw new DeviceFault(`It did not ${this.sleeps ? 'wake' : 'come online'} within ${seconds} s.`, CHECK_ON_SITE);
  }

  /** `beforeSending` aborts only what has yet to change the device. */
  async update(beforeSending: AbortSignal, signal: AbortSignal): Promise<void> {
    const { target, sight } = this;
    if (target.state === 'sending') {
      // Wirebench stopped during the upload, and only the device knows how far that got.
      await this.reach(signal);
      const hasIt = await this.until(() => sight.runs(target.to), SETTLE_SECONDS, signal);
      await this.progress.set(target, { state: hasIt || !sight.runs(target.from!) ? 'watching' : 'waiting' });
    }
    const earlierAlerts = new Set(this.alerts().map(keyOf));
    if (target.state === 'waiting') {
      await this.reach(beforeSending);
      await this.until(() => sight.reported.version !== undefined, SETTLE_SECONDS, beforeSending);
      if (sight.runs(target.to)) return this.end('untouched', 'It runs this firmware already.');
      const from = await this.running();
      beforeSending.throwIfAborted();
      await this.progress.set(target, { state: 'sending', from, message: 'Sending' });
      await this.send(target.to, signal);
      await this.progress.set(target, { state: 'watching' });
    }
    await this.watch(earlierAlerts, signal);
    await this.end('updated', `Healthy for ${this.progress.rollout.healthySeconds} s.`);
  }

  async putBack(signal: AbortSignal): Promise<void> {
    const { target, sight } = this;
    if (!mayHaveNewFirmware(target)) return this.end(target.state === 'waiting' ? 'untouched' : target.state);
    const from = target.from!;
    const { version } = sight.reported;
    if (target.state === 'updated' && version && ![target.to.version, from.version].includes(version))
      return this.end('updated', 'It was given other firmware since, and is left as it is.');
    const wasSent = target.state === 'watching' || target.state === 'updated';
    await this.progress.set(target, {
      state: 'restoring',
      advice: undefined,
      message: 'Putting its previous firmware back',
    });
    try {
      if (!(await this.until(() => sight.runs(from), wasSent ? 0 : SETTLE_SECONDS, signal)))
        await this.restore(from, signal);
      await this.end('restored', 'It runs its previous firmware.');
    } catch (error) {
      signal.throwIfAborted();
      target.advice = error instanceof DeviceFault && error.advice ? error.advice : FLASH_ON_SITE;
      await this.end('stranded', `It could not be put back. ${messageOf(error)}`);
    }
  }

  /** Sends a sleeper back to sleep. One that does not hear it now is told when it is next seen. */
  async release(): Promise<void> {
    const { target } = this;
    if (target.sleepSeconds === undefined) return;
    if (await setSleep(this.parts.devices, target, target.sleepSeconds, this.run.actor))
      await this.progress.set(target, { sleepSeconds: undefined });
  }

  close(): void {
    this.sight.stop();
  }

  private async restore(from: RolloutFirmware, signal: AbortSignal): Promise<void> {
    if (!from.image)
      throw new DeviceFault(
        'Its previous firmware was not built here.',
        'Mend its configuration, and update it again.',
      );
    const isAsleep = () => this.parts.devices.stateOf(this.name).presence === 'asleep';
    await this.until(async () => (await this.hold(), !isAsleep()), this.patience(), signal);
    await this.send(from, signal);
    const seconds = this.patience();
    if (!(await this.until(async () => (await this.hold()) && this.sight.runs(from), seconds, signal)))
      throw new DeviceFault(`It took its previous firmware, but did not report it within ${seconds} s.`, CHECK_ON_SITE);
  }

  private async send(firmware: RolloutFirmware, signal: AbortSignal): Promise<void> {
    const { flashing, jobs } = this.parts;
    const { name, target, sight, run } = this;
    const isGoingBack = firmware !== target.to;
    const [reported, changes] = [sight.reported, sight.changes];
    sight.forget();
    const patienceSeconds = this.patience() * (isGoingBack ? PATIENCE_GOING_BACK : 1);
    const update = flashing.updates.send(name, run.actor, run.job.id, {
      ...firmware,
      simulated: target.simulated,
      patienceSeconds,
      isGoingBack,
    });
    const cancel = () => void (run.isSuspended || jobs.cancel(update.job.id));
    signal.addEventListener('abort', cancel);
    if (signal.aborted) cancel();
    const { state, message, data } = await update.ended.finally(() => signal.removeEventListener('abort', cancel));
    if (state === 'succeeded') return;
    if (!isGoingBack && !run.isSuspended) {
      // It switches only to a whole image, and restarts if it does.
      if (data.hasBegun) await sleep(SETTLE_SECONDS * 1000);
      if (!data.hasBegun || (sight.changes === changes && sight.isUp)) {
        sight.reported = { ...reported, ...sight.reported };
        await this.progress.set(target, { state: 'waiting' });
      }
    }
    signal.throwIfAborted();
    throw new DeviceFault(message);
  }

  private async watch(earlierAlerts: Set<string>, signal: AbortSignal): Promise<void> {
    const { sight, target } = this;
    const { healthySeconds } = this.progress.rollout;
    const seconds = this.patience();
    await this.say('Waiting for it to report the new build');
    if (!(await this.until(async () => (await this.hold()) && sight.runs(target.to), seconds, signal))) {
      const heard = sight.isUp || sight.reported.version ? mismatchOf(target.to, sight.reported) : undefined;
      throw new DeviceFault(
        heard ??
          `It ${sight.reported.version ? 'did not stay' : 'never came'} online within ${seconds} s of the update.`,
      );
    }
    const reportedAt = Date.now();
    await this.say(`Watching it for ${healthySeconds} s`);
    // Its birth message may follow its report.
    await sleep(Math.min(healthySeconds * 1000, 2 * LOOK_MS));
    const { changes } = sight;
    const comesAndGoes = this.sleeps && target.sleepSeconds === undefined;
    const faultNow = (isLast: boolean) => {
      // One that the restart raised has until the end to clear.
      const alert = this.alerts().find(
        (each) => !earlierAlerts.has(keyOf(each)) && (isLast || each.since >= reportedAt),
      );
      if (alert) return `It raised an alert: ${alert.message}`;
      if (!comesAndGoes && (!sight.isUp || sight.changes !== changes)) return 'It restarted, or lost its connection.';
      return mismatchOf(target.to, sight.reported);
    };
    await this.until(() => faultNow(false) !== undefined, healthySeconds, signal);
    const fault = faultNow(true);
    if (fault) throw new DeviceFault(fault);
  }

  /** Asks a sleeper to stay awake, again if new firmware has reset that. Says whether it is held, or has no need to be. */
  private async hold(): Promise<boolean> {
    const { devices } = this.parts;
    const control = this.sleeps && sleepControlOf(devices, this.name);
    if (!control) return true;
    const report = this.sight.sleepAt(control.endpoint);
    // Firmware that tells of no sleep has none, such as that from before its definition had the part.
    if (report ? report.seconds === 0 : this.sight.hasBeenUpFor(SETTLE_SECONDS)) return true;
    if (report ? report === this.answered : this.target.sleepSeconds !== undefined) return false;
    this.answered = report;
    await this.progress.set(this.target, { sleepSeconds: report?.seconds || Number(control.action.payload.value) });
    await setSleep(devices, this.target, 0, this.run.actor);
    return false;
  }

  private async running(): Promise<RolloutFirmware> {
    const { devices, simulations } = this.parts;
    const twin = this.target.simulated && simulations.deviceTwins.get(this.name);
    const image = twin
      ? await twin.programs.keepRunning()
      : devices.deployments.runningBuildOf(devices.devices.require(this.name))?.id;
    return { ...this.sight.reported, image };
  }

  private alerts(): Alert[] {
    return this.parts.devices.stateOf(this.name).alerts;
  }

  /** In seconds. */
  private patience(): number {
    const { keepAliveMs } = this.parts.devices.presenceFactsOf(this.name);
    const isAwake =
      !this.sleeps || (this.target.sleepSeconds !== undefined && !this.parts.devices.presenceFactsOf(this.name).sleeps);
    return Math.ceil(this.progress.rollout.timeoutSeconds + (isAwake ? 0 : (SLEEP_CYCLES * keepAliveMs) / 1000));
  }

  private async until(isSo: () => boolean | Promise<boolean>, seconds: number, signal: AbortSignal): Promise<boolean> {
    // By counting, since a laptop's sleep must not pass for time in which the device was watched.
    for (let left = seconds * 1000; ; left -= LOOK_MS) {
      signal.throwIfAborted();
      if (await isSo()) return true;
      if (left <= 0) return false;
      await sleep(LOOK_MS);
    }
  }

  private say(message: string): Promise<void> {
    this.run.log(`${this.name}: ${message}`);
    return this.progress.set(this.target, { message });
  }

  private async end(
    state: RolloutTarget['state'],
    message = state === 'untouched' ? 'Nothing was sent.' : this.target.message,
  ): Promise<void> {
    await Promise.all([this.progress.set(this.target, { state }), message && this.say(message)]);
    await this.release();
  }
}
