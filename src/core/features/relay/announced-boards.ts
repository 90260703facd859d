import PQueue from 'p-queue';
import { AppError } from '@shared/api/errors';
import { deviceNameFor, isAdopted, type Device } from '@shared/entities/device';
import { needsItsFile } from '@shared/finding/found-boards';
import {
  boardAnnouncedBy,
  announcementsOf,
  EntityAnnouncement,
  type AnnouncedBoard,
} from '@shared/links/announced-entities';
import { getOrInsert } from '@shared/maps';
import { withUsualTopics } from '@shared/profile/own-topics';
import type { Profile } from '@shared/profile/profile';
import { sameValue } from '@shared/values';
import type { Broker } from '../../broker/broker';
import { pacer } from '../../pacer';
import { unlessDiskFull } from '../../store/disk-space';
import type { Actor } from '../../store/record-source';
import type { Table } from '../../store/table';
import type { DevicesFeature, HostnameMatch } from '../devices';
import type { Board } from './board-group';

/** What a board that was adopted on the broker has announced, under its device's uid. */
export interface AnnouncedRecord extends AnnouncedBoard {
  id: string;
  /** The user name that it shares with boards that have files, on the built-in broker. */
  username?: string;
}

interface Adopting {
  matchOf(hostname: string): HostnameMatch;
  refusalOf(board: Board): string | undefined;
}

const MOST_SIGN_INS = 1000;

const isOnBroker = (device: Device) => isAdopted(device) && device.adoptedOnBroker === true;

function boardFor(name: string, { id, topics, username = '' }: AnnouncedRecord): Board {
  return { name, uid: id, topics, isAnnounced: true, access: { host: '', port: 0, username, password: '' } };
}

/** The entities that boards have announced on our broker, by hostname. */
export async function retainedAnnouncements(broker: Broker, hostname = '+') {
  const [byHostname, pause] = [new Map<string, EntityAnnouncement[]>(), pacer()];
  for (const { topic, payload, simulated } of broker.retained.matching(announcementsOf(hostname))) {
    const said = simulated ? undefined : EntityAnnouncement.read(topic, payload);
    if (said) (byHostname.get(said.hostname) ?? byHostname.set(said.hostname, []).get(said.hostname)!).push(said);
    await pause();
  }
  return byHostname;
}

/** Boards on our broker that have no file, and are known by what they announce for Home Assistant. */
export class AnnouncedBoards {
  private readonly turns = new PQueue({ concurrency: 1 });
  private readonly usernames = new Map<string, string>();
  private readonly shown = new WeakMap<AnnouncedRecord, Profile>();

  constructor(
    private readonly broker: Broker,
    private readonly table: Table<AnnouncedRecord>,
    private readonly devices: DevicesFeature,
  ) {}

  all(): Device[] {
    return this.devices.devices.all().filter(isOnBroker);
  }

  profileOf(device: Device): Profile | undefined {
    const record = isOnBroker(device) ? this.table.get(device.uid!) : undefined;
    return record && getOrInsert(this.shown, record, () => withUsualTopics(record.profile));
  }

  /** A board that is no device yet has announced itself with this shared sign-in. */
  noteSignIn(hostname: string, username: string): void {
    this.usernames.delete(hostname);
    this.usernames.set(hostname, username);
    if (this.usernames.size > MOST_SIGN_INS) this.usernames.delete(this.usernames.keys().next().value!);
  }

  /** Gives the device's name. Two boards must not be given one, so they take turns. */
  adopt(hostname: string, actor: Actor, { matchOf, refusalOf }: Adopting): Promise<string> {
    return this.turns.add(async () => {
      const { devices } = this.devices;
      const said = await this.announcedBy(hostname);
      const { device, definition } = matchOf(hostname);
      if (device) return device.name;
      if (!definition && !said) throw new AppError(409, 'needs_file', needsItsFile(hostname));
      const name = deviceNameFor(hostname, (each) => devices.get(each) !== undefined);
      const refusal =
        !definition && refusalOf(boardFor(name, { id: '', ...said!, username: this.usernames.get(hostname) }));
      if (refusal) throw new AppError(409, 'topics_taken', refusal);
      const kind = definition ? { deviceDefinition: definition } : { deviceDefinition: '', adoptedOnBroker: true };
      return (await devices.create({ name, hostname, ...kind }, actor)).name;
    });
  }

  /** By what it announces now. With nothing announced, what is known of it stays. */
  async boardOf(device: Device): Promise<Board | undefined> {
    if (!isOnBroker(device)) return undefined;
    const { name, uid, hostname = '' } = device;
    const [known, said] = [this.table.get(uid!), await this.announcedBy(hostname)];
    const username = known?.username ?? this.usernames.get(hostname);
    // As it will be read back, with no key that is undefined.
    const record: AnnouncedRecord | undefined = said
      ? JSON.parse(JSON.stringify({ id: uid, ...said, username }))
      : known;
    if (record && !sameValue(record, known)) await unlessDiskFull(this.table.commit(() => ({ put: [record] })));
    return record && boardFor(name, record);
  }

  private async announcedBy(hostname: string): Promise<AnnouncedBoard | undefined> {
    return boardAnnouncedBy((await retainedAnnouncements(this.broker, hostname)).get(hostname) ?? []);
  }
}
