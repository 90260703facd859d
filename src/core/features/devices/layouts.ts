import { AppError, valueOrProblem } from '@shared/api/errors';
import { withSetIntervals } from '@shared/definitions/set-intervals';
import type { Subsystem } from '@shared/definitions/subsystem';
import { isAdopted, type Device } from '@shared/entities/device';
import { DEVICE_ENDPOINTS } from '@shared/links/device-event';
import { getOrInsert } from '@shared/maps';
import type { Profile, ProfileStatus } from '@shared/profile/profile';
import { withEntities } from '@shared/profile/subsystems';
import type { Definitions, Settings } from '../definitions';
import type { EndpointRoles } from '../links';

/** A device's subsystems, and its endpoints sorted for a quick look at each message. */
export interface Layout extends EndpointRoles {
  subsystems: Subsystem[];
  /** The endpoints that carry an alarm's code, or a text in password mode. */
  secrets: ReadonlySet<string>;
  /** Seconds between keep-alives, if the firmware sends them. */
  keepAliveSeconds?: number;
  /** Its board says that it has deep sleep. */
  sleeps?: boolean;
}

/** What a board has told of itself over the native API. */
export interface BoardsList {
  profile: Profile;
  sleeps?: boolean;
  /** From one waking to the next, where its file says. */
  cycleSeconds?: number;
}

export function settingsOf(device: Device): Settings {
  const { modes = {}, ...substitutions } = device.substitutions;
  return {
    substitutions: substitutions as Record<string, string>,
    modes: Object.entries(modes).map(([name, mode]) => ({ name, ...mode })),
  };
}

function layoutFor(subsystems: Subsystem[]): Layout {
  const monitors = subsystems.flatMap((subsystem) => subsystem.monitors);
  const actions = subsystems.flatMap((subsystem) => subsystem.actions);
  const secrets = [
    ...monitors.filter(({ reading }) => reading.kind === 'text' && reading.secret),
    ...actions.filter(({ control }) => control.kind === 'code' || (control.kind === 'text' && control.secret)),
  ];
  return {
    subsystems,
    secrets: new Set(secrets.map(({ endpoint }) => endpoint)),
    monitors: new Set(monitors.map(({ endpoint }) => endpoint)),
    commands: new Set(actions.map(({ endpoint }) => endpoint)),
    keepAliveSeconds: monitors.find(({ endpoint }) => endpoint === DEVICE_ENDPOINTS.keepalive)?.intervalSeconds,
  };
}

const NONE: Subsystem[] = [];

/** Each device's share of its definition's profile, or else what its board has listed. */
export class Layouts {
  private byDevice = new WeakMap<Device, Layout>();
  private readonly bySubsystems = new WeakMap<Subsystem[], Layout>();
  private readonly byList = new WeakMap<Profile, Layout>();

  constructor(
    private readonly definitions: Definitions,
    private readonly listOf: (device: Device) => BoardsList | undefined,
  ) {}

  /** Without `devices`, all of them. */
  invalidate(devices?: Device[]): void {
    if (!devices) this.byDevice = new WeakMap();
    for (const device of devices ?? []) this.byDevice.delete(device);
  }

  /** As far as it is known now. */
  of(device: Device): Layout {
    const list = this.listOf(device);
    if (list) return this.layoutOfList(list);
    // Asked three times for each message, so it makes no closure.
    return this.byDevice.get(device) ?? this.workOut(device);
  }

  private workOut(device: Device): Layout {
    const { deviceDefinition, name } = device;
    const { value = NONE } = valueOrProblem(() =>
      this.definitions.profiles.subsystemsOf(deviceDefinition, name, settingsOf(device)),
    );
    const { settings } = this.definitions.definitions.get(deviceDefinition) ?? {};
    const subsystems = withSetIntervals(value, settings, device.settings);
    const layout = getOrInsert(this.bySubsystems, subsystems, () => layoutFor(subsystems));
    this.byDevice.set(device, layout);
    return layout;
  }

  /** Waits a while for ESPHome, where it has yet to see the definition with this device's substitutions. */
  resolved(device: Device, seconds?: number): Promise<ProfileStatus> {
    if (isAdopted(device)) return Promise.resolve({ state: 'ready' });
    // A definition that gives no configuration is the user's to mend, and its devices' pages say so.
    return this.definitions.profiles
      .resolved(device.deviceDefinition, settingsOf(device), seconds)
      .catch((error: unknown) => (error instanceof AppError ? { state: 'ready' } : Promise.reject(error)));
  }

  /** The same, for its subsystems alone. A board that has listed its own needs no ESPHome. */
  listed(device: Device, seconds?: number): Promise<ProfileStatus> {
    return this.listOf(device) ? Promise.resolve({ state: 'ready' }) : this.resolved(device, seconds);
  }

  private layoutOfList({ profile, sleeps, cycleSeconds }: BoardsList): Layout {
    const layout = getOrInsert(this.byList, profile, () => layoutFor(withEntities([], profile, profile.name)));
    return sleeps ? { ...layout, sleeps, keepAliveSeconds: cycleSeconds } : layout;
  }
}
