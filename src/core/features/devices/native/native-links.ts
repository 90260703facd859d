import PQueue from 'p-queue';
import type { Device, DeviceFields } from '@shared/entities/device';
import { DEVICE_ENDPOINTS } from '@shared/links/device-event';
import type { NativeLinkView } from '@shared/links/native-link';
import { withoutMacSuffix } from '@shared/links/native-settings';
import { sameValue } from '@shared/values';
import type { Services } from '../../../feature';
import { pacer } from '../../../pacer';
import type { Collection } from '../../../store/collection';
import {
  NativeError,
  NativeLink,
  type Mirrors,
  type MqttLink,
  type NativeConnection,
  type NativeLinkOwner,
} from '../../links';
import type { Deployments } from '../deployment/deployments';
import type { Observations } from '../fleet/observations';
import type { NativePlan, NativePlans } from './native-plans';
import type { NativeRecords } from './native-records';

interface Parts {
  devices: Collection<DeviceFields>;
  plans: NativePlans;
  records: NativeRecords;
  mirrors: Mirrors;
  link: MqttLink;
  observations: Observations;
  deployments: Deployments;
  onNews(name: string): void;
}

interface Planned {
  device: Device;
  plan: NativePlan;
  link?: NativeLink;
  /** The board is on our broker itself. */
  isStandby: boolean;
}

/** Keeps a native link for each device that should have one, as devices and their files change. */
export class NativeLinks {
  private readonly byUid = new Map<string, Planned>();
  private readonly turns = new PQueue({ interval: 50, intervalCap: 5 });
  private readonly due = new Set<string>();
  private working?: Promise<void>;
  private readonly stopping = new Set<Promise<void>>();
  private isStopped = false;

  constructor(
    private readonly services: Services,
    private readonly parts: Parts,
  ) {}

  /** In pieces, since reading the files of a whole folder takes a while. */
  reviewSoon(names: string[]): void {
    for (const name of names) this.due.add(name);
    this.working ??= this.reviewDue();
  }

  /** Steps back for boards that have come to our broker, and in for those that have left it. */
  reviewStandby(): void {
    for (const { device, isStandby } of this.byUid.values())
      if (isStandby !== this.parts.mirrors.isBoardConnected(device.name)) this.review(device);
  }

  /** Starts, redirects or stops its link. `afresh` ends a connection that works, and `first` takes that one's place. */
  review(device: Device, { afresh = false, first }: { afresh?: boolean; first?: NativeConnection } = {}): void {
    const before = this.byUid.get(device.uid!);
    const plan = this.isStopped || !this.services.listening ? undefined : this.parts.plans.of(device);
    const isStandby = this.parts.mirrors.isBoardConnected(device.name);
    const isWanted = plan && plan.targets.length > 0 && !isStandby;
    const isSame = before?.device.name === device.name && before.device.apiAddress === device.apiAddress;
    const kept = isWanted && isSame && !afresh ? before.link : undefined;
    if (!kept) this.forget(device);
    if (!isWanted) void first?.close();
    if (plan) {
      const planned: Planned = { device, plan, isStandby, link: kept };
      this.byUid.set(device.uid!, planned);
      if (isWanted) planned.link ??= new NativeLink(device.name, this.parts.mirrors, this.ownerFor(device), first);
    }
    const hasChanged = !sameValue(plan, before?.plan);
    if (kept && hasChanged && !kept.connection) kept.tryNow();
    if (hasChanged || (plan && !kept)) this.parts.onNews(device.name);
  }

  forget({ uid }: Device): void {
    const stopped = this.byUid.get(uid!)?.link?.stop();
    this.byUid.delete(uid!);
    if (stopped) this.stopping.add(stopped);
    void stopped?.finally(() => this.stopping.delete(stopped));
  }

  /** Whether its board's own list of entities is the one to go by. */
  isInUse({ uid }: Device): boolean {
    return this.byUid.get(uid!)?.isStandby === false;
  }

  connectionOf({ uid }: Device): NativeConnection | undefined {
    return this.byUid.get(uid!)?.link?.connection;
  }

  viewOf(device: Device): NativeLinkView | undefined {
    const planned = this.byUid.get(device.uid!);
    if (!planned) return undefined;
    const { plan, link, isStandby } = planned;
    const { board } = this.parts.records.of(device) ?? {};
    const target = link?.connection?.target ?? plan.targets[0];
    const view = { address: target?.address, encrypted: target && target.key !== undefined, board };
    if (isStandby) return { ...view, state: 'standby' };
    if (link?.connection) {
      const isBehindFile = !plan.wanted.some(({ address, key }) => address === target!.address && key === target!.key);
      return { ...view, state: 'connected', isBehindFile, problem: plan.problem };
    }
    const isAway = board?.sleeps && link?.problem?.code === 'unreachable';
    const problem = plan.problem ?? (isAway ? undefined : link?.problem);
    return { ...view, state: link && !link.hasTried ? 'connecting' : 'disconnected', problem };
  }

  /** The device, other than this one, whose board it is. Host builds all have one MAC, so the name counts too. */
  holderOf(board: { mac: string; name?: string }, except?: Device): Device | undefined {
    return [...this.byUid.values()].find(({ device }) => {
      const record = this.parts.records.of(device);
      return device.uid !== except?.uid && record?.mac === board.mac && record.board?.name === board.name;
    })?.device;
  }

  async stop(): Promise<void> {
    this.isStopped = true;
    await this.working;
    for (const { device } of this.byUid.values()) this.forget(device);
    await Promise.all(this.stopping);
  }

  private async reviewDue(): Promise<void> {
    const pause = pacer();
    // Whoever hears of a change after us has then heard of it too.
    await Promise.resolve();
    for (const name of this.due) {
      this.due.delete(name);
      const device = this.parts.devices.get(name);
      try {
        if (device) this.review(device);
      } catch (err) {
        this.services.log.error({ err }, `Could not work out how to reach ${name}`);
      }
      await pause();
    }
    this.working = undefined;
  }

  private ownerFor(device: Device): NativeLinkOwner {
    const now = () => this.byUid.get(device.uid!);
    const { plans, records, onNews } = this.parts;
    return {
      targets: () => now()?.plan.targets ?? [],
      turn: (signal) => this.turns.add(() => {}, { signal }),
      refusalOf: (address, board) => this.refusalOf(now()?.device ?? device, address, board),
      sleeps: () => records.of(device)?.board?.sleeps ?? !!plans.fileOf(device.deviceDefinition)?.cycleSeconds,
      onReached: (connection) => this.note(device, connection),
      onChange: () => onNews(device.name),
    };
  }

  private refusalOf(device: Device, address: string, { mac, name }: { mac: string; name?: string }) {
    const known = this.parts.records.of(device)?.mac;
    const other = (what: string) =>
      new NativeError('other_board', `Another board answers at ${address}: ${what}.`, mac);
    if (known && known !== mac) return other(`its MAC address is ${mac}, not ${known}`);
    if (!name) return undefined;
    const holder = this.holderOf({ mac, name }, device);
    if (holder) return new NativeError('same_board', `The board at ${address} is here already, as ${holder.name}.`);
    const { hostname = name } = device;
    const isNamesake = known || name === hostname || withoutMacSuffix(name) === hostname;
    return isNamesake ? undefined : other(`it is called ${name}, not ${hostname}`);
  }

  private note(device: Device, { board, target, entities }: NativeConnection): void {
    const { records, observations, deployments, link, plans } = this.parts;
    const { name } = device;
    void records.change(device, { mac: board.mac, board, worked: target, profile: entities.profile });
    const planned = this.byUid.get(device.uid!);
    if (planned) planned.plan = plans.of(planned.device) ?? planned.plan;
    const observed = observations.edit({ name, simulated: false });
    const isOtherFirmware = !entities.tellsVersion && observed.compiled !== board.compiled;
    observed.compiled = entities.tellsVersion ? undefined : board.compiled;
    if (!isOtherFirmware) return;
    const warn = (err: unknown) => this.services.log.warn({ err }, `Could not note the firmware of ${name}`);
    deployments.noteCompiled(planned?.device ?? device).catch(warn);
    // What earlier firmware said of itself no longer holds.
    observed.version = undefined;
    for (const endpoint of [DEVICE_ENDPOINTS.version, DEVICE_ENDPOINTS.build]) link.clearAt(name, endpoint).catch(warn);
  }
}
