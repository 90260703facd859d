import type { Subsystem } from '@shared/devices/subsystem';
import type { Bus } from '../../broker/bus';

export interface Expectation {
  device: string;
  /** Absent for firmware that was not built here, whose version is unknown. */
  version?: string;
  subsystems: Subsystem[];
}

export interface Verdict {
  passed: boolean;
  detail: string;
}

function versionInKeepAlive(payload: string): string | undefined {
  try {
    const { fw_version } = JSON.parse(payload) as { fw_version?: unknown };
    return typeof fw_version === 'string' ? fw_version : undefined;
  } catch {
    return undefined;
  }
}

/** Listens for a device to come up. Retained messages are from before the flash, so they do not count. */
export class DeviceWatch {
  readonly stop: () => void;
  private heard = false;
  private reported?: string;
  private readonly silent = new Map<string, string>();
  private readonly monitorCount: number;
  private onNews = () => {};

  constructor(
    bus: Bus,
    private readonly expected: Expectation,
  ) {
    const { device, subsystems } = expected;
    for (const { name, monitors } of subsystems) {
      for (const monitor of monitors) this.silent.set(monitor.endpoint, `${name}/${monitor.name}`);
    }
    this.monitorCount = this.silent.size;
    this.stop = bus.subscribe(`${device}/#`, ({ topic, payload, retained }) => {
      if (!retained) this.hear(topic.slice(device.length + 1), payload.toString());
    });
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
    const { version } = this.expected;
    const monitors = this.monitorCount > 0 ? ` Each of its ${this.monitorCount} monitors spoke.` : '';
    return { passed: true, detail: (version ? `It reports version ${version}.` : 'It is online.') + monitors };
  }

  private hear(endpoint: string, payload: string): void {
    if (endpoint === 'status') this.heard ||= payload === 'online';
    if (endpoint === 'version' && payload) this.reported = payload.slice(0, 100);
    if (endpoint === 'keepalive') this.reported = versionInKeepAlive(payload)?.slice(0, 100) ?? this.reported;
    // A sensor that cannot be read reports "nan".
    const spoke = payload.toLowerCase() !== 'nan' && this.silent.delete(endpoint);
    this.heard ||= spoke || endpoint === 'keepalive' || this.reported !== undefined;
    this.onNews();
  }

  private complaint(seconds: number): string | undefined {
    const { version } = this.expected;
    if (!this.heard) return `The device did not come up on MQTT within ${seconds} s.`;
    if (version && this.reported !== version) return `It reports ${this.reported ?? 'no version'}, not ${version}.`;
    if (this.silent.size > 0) return `No reading from ${[...this.silent.values()].slice(0, 20).join(', ')}.`;
    return undefined;
  }
}
