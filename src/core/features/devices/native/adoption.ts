import PQueue from 'p-queue';
import { AppError } from '@shared/api/errors';
import { deviceNameFor, isAdopted, type Device, type DeviceFields } from '@shared/entities/device';
import { withoutMacSuffix } from '@shared/links/native-settings';
import type { Collection } from '../../../store/collection';
import type { Actor } from '../../../store/record-source';
import type { Definitions } from '../../definitions';
import { connectNatively, NativeError, type NativeConnection } from '../../links';
import type { Observations } from '../fleet/observations';
import type { NativeLinks } from './native-links';
import type { NativePlans } from './native-plans';
import type { NativeRecords } from './native-records';

/** What a board belongs to here. With only a definition, it would be a further device of that. */
export interface HostnameMatch {
  device?: Device;
  definition?: string;
}

export interface AdoptionRequest {
  address: string;
  key?: string;
  /** What it is said to be called, so that the key in its file can be used. */
  hostname?: string;
}

/** Makes a running board a device, or joins it to the one that it already is. */
export class Adoption {
  /** Two boards must not be given one name, nor one board two devices. */
  private readonly turns = new PQueue({ concurrency: 1 });

  constructor(
    private readonly devices: Collection<DeviceFields>,
    private readonly definitions: Definitions,
    private readonly observations: Observations,
    private readonly native: { links: NativeLinks; plans: NativePlans; records: NativeRecords },
  ) {}

  matchOf(hostname: string): HostnameMatch {
    const { plans, records } = this.native;
    const all = this.devices.all();
    // Firmware that was made here has the device's name. A starter that no board has run is nobody's namesake.
    const runsAs = ({ name, hostname: own }: Device) =>
      !own && name === hostname && this.observations.peek({ name, simulated: false })?.lastSeen !== undefined;
    const device =
      all.find((each) => each.hostname === hostname) ??
      all.find((each) => records.of(each)?.board?.name === hostname || runsAs(each));
    if (device) return { device, definition: isAdopted(device) ? undefined : device.deviceDefinition };
    const stem = withoutMacSuffix(hostname);
    const isItsFile = ({ name }: { name: string }) => {
      const file = plans.fileOf(name);
      return file?.addsMacSuffix === true && file.name === stem;
    };
    return { definition: stem === hostname ? undefined : this.definitions.definitions.all().find(isItsFile)?.name };
  }

  /** Throws a `NativeError` if the board cannot be reached. When it resolves, the device is online and has its subsystems. */
  async adopt(request: AdoptionRequest, actor: Actor): Promise<Device> {
    const connection = await this.connect(request);
    try {
      return await this.turns.add(() => this.join(connection, request.key || undefined, actor));
    } catch (error) {
      await connection.close();
      throw error;
    }
  }

  /** Without a key, it uses those that are known for the board's name. */
  private async connect({ address, key, hostname }: AdoptionRequest): Promise<NativeConnection> {
    const { device, definition = '' } = hostname ? this.matchOf(hostname) : {};
    const earlier = device && this.native.records.of(device)?.worked?.key;
    const known = key ? [key] : [earlier, this.native.plans.fileOf(definition)?.key, device?.apiKey].filter(Boolean);
    const [first, ...others] = new Set(known);
    let connecting = connectNatively({ address, key: first });
    for (const other of others)
      connecting = connecting.catch((error: unknown) =>
        error instanceof NativeError && error.code === 'wrong_key'
          ? connectNatively({ address, key: other })
          : Promise.reject(error),
      );
    return connecting;
  }

  private async join(connection: NativeConnection, apiKey: string | undefined, actor: Actor): Promise<Device> {
    const { devices } = this;
    const { links, records } = this.native;
    const { board, target } = connection;
    const { device: known, definition = '' } = this.matchOf(board.name);
    this.refuseImpostor(connection, known, definition);
    const fields = { hostname: known?.hostname ?? board.name, apiAddress: target.address, ...(apiKey && { apiKey }) };
    const sibling = devices.all().find(({ deviceDefinition }) => definition && deviceDefinition === definition);
    const name = known?.name ?? deviceNameFor(board.name, (each) => devices.get(each) !== undefined);
    if (known) await devices.update(name, fields, actor);
    else
      await devices.create({ name, deviceDefinition: definition, otaEnabled: sibling?.otaEnabled, ...fields }, actor);
    const device = devices.require(name);
    const saved = records.change(device, { allowed: target.address, worked: target, mac: board.mac });
    links.review(device, { afresh: true, first: connection });
    await saved;
    return devices.read(name);
  }

  /** A name is only what a board says it is. */
  private refuseImpostor({ board, target }: NativeConnection, known: Device | undefined, definition: string): void {
    const { mac, worked } = (known && this.native.records.of(known)) ?? {};
    if (mac && mac !== board.mac) {
      const message = `The device ${known!.name} is another board called ${board.name}: its MAC address is ${mac}, not ${board.mac}. If this one replaces it, set the address on its Connection tab and accept the board there.`;
      throw new AppError(409, 'other_board', message);
    }
    const file = this.native.plans.fileOf(definition);
    const wantsKey = known?.apiKey || (worked ? worked.key : file?.key || file?.lacksKey);
    if (wantsKey && !target.key) {
      const message = `${known?.name ?? definition} has an encryption key, but the board of that name at ${target.address} answers unencrypted, so it is not trusted.`;
      throw new NativeError('not_encrypted', message);
    }
  }
}
