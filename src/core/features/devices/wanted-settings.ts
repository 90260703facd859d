import { invalidFields } from '@shared/api/errors';
import {
  settingCommandEndpoint,
  settingEndpoint,
  settingFault,
  wantedSettings,
  type Setting,
} from '@shared/definitions/settings';
import type { Device } from '@shared/entities/device';
import type { SettingState } from '@shared/devices/device-state';
import { isBirth } from '@shared/links/device-event';
import type { Services } from '../../feature';
import type { Definitions } from '../definitions';
import type { MqttLink } from '../links';
import type { Fleet } from './fleet/fleet';

/** Firmware keeps 32 bits. This is the shortest decimal that gives the same. */
function reportedIn(text: string | undefined): number | undefined {
  const value = Math.fround(Number(text || NaN));
  const spellings = [6, 7, 8, 9].map((digits) => Number(value.toPrecision(digits)));
  return Number.isFinite(value) ? spellings.find((each) => Math.fround(each) === value) : undefined;
}

/**
 * Brings each device's settings to what is wanted. Nothing is queued: a device tells its values whenever it connects,
 * and is answered then, so a sleeper gets the latest at its next wake.
 */
export class WantedSettings {
  /** What was sent in the present connection, so that firmware that refuses a value is not asked for ever. */
  private readonly sent = new Map<string, Map<string, number>>();

  constructor(
    private readonly services: Services,
    private readonly definitions: Definitions,
    private readonly link: MqttLink,
    private readonly fleet: Fleet,
    private readonly deviceNamed: (name: string) => Device | undefined,
  ) {}

  start(): () => void {
    const stops = [
      this.link.listen('+', (event) => isBirth(event) && this.sent.delete(event.device), 'presence'),
      this.link.listenAt(settingEndpoint('+'), ({ device, retained }) => retained || this.deliver(device)),
    ];
    return () => stops.forEach((stop) => stop());
  }

  /** The device's own values with these changes, in which null is the default. Refuses what its definition does not allow. */
  changed(
    { deviceDefinition, settings }: Pick<Device, 'deviceDefinition' | 'settings'>,
    changes: Record<string, number | null>,
  ): Record<string, number> {
    const declared = this.declaredBy(deviceDefinition);
    const faults = Object.entries(changes).flatMap(([name, value]) => {
      if (value === null) return [];
      const setting = declared.find((each) => each.name === name);
      const known = declared.map((each) => each.name).join(', ') || 'none';
      const fault = setting ? settingFault(setting, value) : `Its definition has no such setting. It has: ${known}`;
      return fault ? [[name, [fault]]] : [];
    });
    if (faults.length > 0) throw invalidFields(Object.fromEntries(faults));
    return Object.fromEntries(
      Object.entries({ ...settings, ...changes }).flatMap(([name, value]) => (value === null ? [] : [[name, value]])),
    );
  }

  statesOf(device: Device): SettingState[] {
    const declared = this.declaredBy(device.deviceDefinition);
    const values = wantedSettings(declared, device.settings);
    return declared.map((setting) => {
      const wanted = values[setting.name]!;
      const reported = reportedIn(this.link.retainedAt(device.name, settingEndpoint(setting.name)));
      const isApplied = reported !== undefined && Math.fround(reported) === Math.fround(wanted);
      return { ...setting, wanted, isOwn: device.settings?.[setting.name] === wanted, reported, isApplied };
    });
  }

  /** Sends what differs, if the device is there to hear it. */
  deliver(name: string): void {
    const device = this.deviceNamed(name);
    if (!device || !this.fleet.isConnected(name)) return;
    const sent = this.sent.get(name) ?? new Map<string, number>();
    const { simulated } = this.fleet.stateOf(device);
    for (const { name: setting, wanted, reported, isApplied } of this.statesOf(device)) {
      const isOnItsWay = sent.has(setting) && sent.get(setting) !== wanted;
      if (isApplied && !isOnItsWay) sent.delete(setting);
      else if (reported !== undefined && sent.get(setting) !== wanted) {
        this.sent.set(name, sent.set(setting, wanted));
        this.link
          .send(name, settingCommandEndpoint(setting), String(wanted), { simulated })
          .catch((err: unknown) => this.services.log.warn({ err }, `Could not send a setting to ${name}`));
      }
    }
  }

  private declaredBy(definition: string): Setting[] {
    return this.definitions.definitions.get(definition)?.settings ?? [];
  }
}
