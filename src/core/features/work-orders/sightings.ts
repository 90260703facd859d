import { randomUUID } from 'node:crypto';
import type { FlashRecord } from '@shared/entities/flash';
import { readKeepAlive } from '@shared/devices/keep-alive';
import { spelledValueOf } from '@shared/links/payload';
import { isBirth } from '@shared/links/device-event';
import type { FeatureContext } from '../../feature';
import type { BoardRun, Checks } from '../checks';
import type { DevicesFeature } from '../devices';
import type { HeardEvent } from '../links';

/** What a board, or the simulation in its place, has said itself. */
interface Sighting {
  simulated: boolean;
  /** It has connected anew, which a board that was left switched on has not. */
  hasStarted?: boolean;
  version?: string;
}

interface SinceFlash {
  /** The real board's first. */
  sightings: [Sighting, Sighting];
  checks?: BoardRun & { at: string; id: string };
}

/**
 * What each device has shown since its last flash. A device's state will not do for that: it keeps the version that
 * the earlier firmware reported, and takes one from whoever publishes under the device's name.
 */
export class Sightings {
  private readonly byUid = new Map<string, SinceFlash>();

  constructor(
    context: FeatureContext,
    private readonly devices: DevicesFeature,
    checks: Checks,
    private readonly onNews: (device: string) => void,
  ) {
    for (const type of ['presence', 'version', 'keepalive'] as const)
      context.onDispose(devices.link.listen('+', (event) => this.hear(event), type));
    context.onDispose(
      checks.onBoardRun((device, ended) => {
        // A flash during the run puts another in its place, and the result is then for no board.
        const since = this.of(device);
        void ended.then((run) => {
          if (run.state === 'cancelled') return;
          since.checks = { ...run, at: new Date().toISOString(), id: randomUUID() };
          onNews(device);
        });
      }),
    );
  }

  of(device: string): SinceFlash {
    const uid = this.devices.names.uidOf(device);
    if (!this.byUid.has(uid)) this.byUid.set(uid, { sightings: [{ simulated: false }, { simulated: true }] });
    return this.byUid.get(uid)!;
  }

  /** An update is logged after the device has come back, and a cable does not restart a simulation that runs. */
  noteFlash(device: string, via: FlashRecord['via']): void {
    const [board, simulation] = this.of(device).sightings;
    const isSimulating = this.devices.stateOf(device).simulated && this.devices.isConnected(device);
    this.byUid.set(this.devices.names.uidOf(device), {
      sightings: [via === 'ota' ? board : { simulated: false }, isSimulating ? simulation : { simulated: true }],
    });
  }

  private hear(event: HeardEvent): void {
    const { device, type, text, payload, retained, from } = event;
    if (retained || from === 'user' || (type === 'presence' && !isBirth(event))) return;
    // An external broker does not say who speaks.
    const simulated = from ? from === 'simulation' : this.devices.stateOf(device).simulated;
    const sighting = this.of(device).sightings[simulated ? 1 : 0];
    if (type === 'presence') sighting.hasStarted = true;
    else {
      const version = (type === 'version' ? text : readKeepAlive(spelledValueOf(payload)).version)?.slice(0, 100);
      if (!version || version === sighting.version) return;
      sighting.version = version;
    }
    this.onNews(device);
  }
}
