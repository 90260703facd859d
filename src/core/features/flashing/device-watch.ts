import type { Subsystem, SubsystemMonitor } from '@shared/definitions/subsystem';
import { spelledValueOf } from '@shared/links/payload';
import { readKeepAlive } from '@shared/devices/keep-alive';
import { isBirth } from '@shared/links/device-event';
import { mismatchOf, type FirmwareIdentity } from '../devices';
import type { HeardEvent, MqttLink } from '../links';

export interface Expectation {
  device: string;
  /** Absent for firmware that was not built here, whose version is unknown. */
  version?: string;
  /** Absent for firmware from before builds had ids. */
  buildId?: string;
  /** The device ran other firmware until now, and may still. */
  afterRestart?: boolean;
  /** The watch begins late, so the device may have told its build already. Only a build's id proves which runs. */
  isLate?: boolean;
  /** Otherwise a twin or a virtual device of this name cannot answer for the board. */
  simulated: boolean;
  subsystems: Subsystem[];
}

export interface Verdict {
  passed: boolean;
  detail: string;
}

/** Allowed for a board to start and join the network, besides a sensor's own time. */
const JOINING_SECONDS = 15;

const namesOf = (monitors: SubsystemMonitor[]) =>
  monitors
    .slice(0, 20)
    .map(({ name }) => name)
    .join(', ');

/** Listens for a device to come up. Retained messages are from before the flash, so they do not count. */
export class DeviceWatch {
  readonly stop: () => void;
  private heard = false;
  private hasConnected = false;
  private reported: FirmwareIdentity = {};
  /** By endpoint. */
  private readonly silent = new Map<string, SubsystemMonitor>();
  private readonly monitorCount: number;
  private onNews = () => {};

  constructor(
    link: MqttLink,
    private readonly expected: Expectation,
  ) {
    const { device, subsystems } = expected;
    for (const { name, monitors } of subsystems) {
      for (const monitor of monitors.filter(({ optional }) => !optional))
        this.silent.set(monitor.endpoint, { ...monitor, name: `${name}/${monitor.name}` });
    }
    this.monitorCount = this.silent.size;
    this.stop = link.listen(device, (event) => {
      const { retained, from } = event;
      const counts = !retained || (expected.isLate && expected.buildId !== undefined);
      if (counts && from !== 'user' && (expected.simulated || from !== 'simulation')) this.hear(event);
    });
  }

  get hasRestarted(): boolean {
    return this.hasConnected;
  }

  /** Resolves as soon as all is as expected, or when the time is up or the signal aborts. */
  async verdict(seconds: number, signal: AbortSignal): Promise<Verdict> {
    let timer: NodeJS.Timeout | undefined;
    let finish = () => {};
    await new Promise<void>((resolve) => {
      finish = resolve;
      timer = setTimeout(resolve, seconds * 1000);
      signal.addEventListener('abort', finish);
      this.onNews = () => (signal.aborted || !this.complaint(seconds)) && resolve();
      this.onNews();
    });
    clearTimeout(timer);
    signal.removeEventListener('abort', finish);
    this.stop();
    const complaint = this.complaint(seconds);
    if (complaint)
      return { passed: false, detail: signal.aborted ? 'The wait for the device was cut short.' : complaint };
    const { version, buildId } = this.expected;
    const identity = version ? `It reports version ${version}${buildId ? `, build ${buildId}` : ''}.` : 'It is online.';
    const spoke = this.monitorCount - this.silent.size;
    const monitors =
      this.silent.size > 0
        ? ` ${spoke} of its ${this.monitorCount} monitors spoke. Not checked, since they warm up or wait for an event: ${namesOf([...this.silent.values()])}.`
        : ` Each of its ${spoke} monitors spoke.`;
    return { passed: true, detail: identity + (this.monitorCount > 0 ? monitors : '') };
  }

  private hear(event: HeardEvent): void {
    const { type, endpoint, text } = event;
    const { reported } = this;
    this.hasConnected ||= isBirth(event);
    if (type === 'build' && text) reported.buildId = text.slice(0, 100);
    if (type === 'version' && text) reported.version = text.slice(0, 100);
    if (type === 'keepalive')
      reported.version = readKeepAlive(spelledValueOf(event.payload)).version ?? reported.version;
    // A sensor that cannot be read reports "nan".
    const spoke = text.toLowerCase() !== 'nan' && this.silent.delete(endpoint);
    this.heard ||= spoke || this.hasConnected || type === 'keepalive' || reported.version !== undefined;
    this.onNews();
  }

  private complaint(seconds: number): string | undefined {
    const { buildId, afterRestart } = this.expected;
    if (!this.heard) return `The device did not come online within ${seconds} s.`;
    const mismatch = mismatchOf(this.expected, this.reported);
    if (mismatch) return mismatch;
    // Firmware that tells no build can only be told from its forerunner by having started.
    if (afterRestart && !buildId && !this.hasConnected)
      return 'It did not restart, so its earlier firmware still runs.';
    const overdue = [...this.silent.values()].filter(
      ({ waitsForEvent, mayStaySilent, firstReportSeconds = -Infinity }) =>
        !waitsForEvent && !mayStaySilent && firstReportSeconds + JOINING_SECONDS <= seconds,
    );
    return overdue.length > 0 ? `No reading from ${namesOf(overdue)}.` : undefined;
  }
}
