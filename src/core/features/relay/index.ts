import type { Device } from '@shared/entities/device';
import { announcementsOf } from '@shared/links/announced-entities';
import { addsMacSuffix } from '@shared/links/board-mqtt';
import { announcerOf } from '@shared/links/discovery-message';
import { withoutMacSuffix } from '@shared/links/native-settings';
import type { FeatureContext } from '../../feature';
import { pacer } from '../../pacer';
import type { Actor } from '../../store/record-source';
import type { Definitions } from '../definitions';
import type { DevicesFeature, HostnameMatch } from '../devices';
import { AnnouncedBoards, type AnnouncedRecord } from './announced-boards';
import { boardByFile } from './board-by-file';
import type { Board } from './board-group';
import { Relays } from './relays';

export { retainedAnnouncements } from './announced-boards';
export type Relay = Awaited<ReturnType<typeof startRelay>>;

/** A folder's definitions arrive one after another, and so do a board's announcements. */
const GATHER_MS = 50;

/** Makes boards live that keep their own MQTT prefix, broker and sign-in. */
export async function startRelay(
  context: FeatureContext,
  { definitions, devices }: { definitions: Definitions; devices: DevicesFeature },
) {
  const { broker, listening, log, redactor, store } = context.services;
  const announced = new AnnouncedBoards(broker, await store.table<AnnouncedRecord>('fleet.announced'), devices);
  const relays = new Relays(broker, devices, {
    onAlias: () => soon(),
    onNews: devices.onNews,
    onNewcomer: (hostname, username) => announced.noteSignIn(hostname, username),
  });
  /** What is known of each device's board, until it or its definition changes. A text is why its files do not tell. */
  const read = new WeakMap<Device, Board | string | undefined>();
  /** Devices that were adopted on the broker, by hostname. */
  let announcers = new Map<string, Device>();
  let stopListening: (() => void) | undefined;

  const boards = () =>
    devices.devices.all().flatMap((device) => [read.get(device)].filter((each) => typeof each === 'object'));

  async function arrange(): Promise<void> {
    const [pause, changed] = [pacer(), [] as string[]];
    announcers = new Map(announced.all().map((device) => [device.hostname!, device]));
    for (const device of devices.devices.all()) {
      if (read.has(device)) continue;
      read.set(device, undefined);
      const board = (await announced.boardOf(device)) ?? boardByFile(definitions, device, log);
      if (read.has(device)) read.set(device, board);
      if (board) changed.push(device.name);
      await pause();
    }
    await broker.settled();
    stopListening?.();
    stopListening =
      announcers.size > 0 ? broker.bus.subscribe(announcementsOf('+'), onAnnouncement, { replay: false }) : undefined;
    await relays.set(boards());
    changed.forEach(devices.onNews);
  }

  function onAnnouncement({ topic }: { topic: string }): void {
    const device = announcers.get(announcerOf(topic) ?? '');
    if (device && read.delete(device)) soon();
  }

  let timer: NodeJS.Timeout | undefined;
  let arranging: Promise<unknown> = Promise.resolve();
  let isStopped = !listening;
  const inTurn = (work: () => Promise<unknown>) =>
    (arranging = arranging.then(work).catch((err: unknown) => log.error({ err }, 'Could not relay boards')));
  function soon(): void {
    if (!isStopped) timer ??= setTimeout(upToDate, GATHER_MS);
  }
  function upToDate(): Promise<unknown> {
    if (!timer) return arranging;
    clearTimeout(timer);
    timer = undefined;
    return isStopped ? arranging : inTurn(arrange);
  }
  function reread(definition: string): void {
    for (const device of devices.devices.all()) if (device.deviceDefinition === definition) read.delete(device);
    soon();
  }

  context.onDispose(() => {
    isStopped = true;
    clearTimeout(timer);
    return inTurn(() => (stopListening?.(), relays.set([])));
  });
  context.onDispose(definitions.definitions.onChange(({ item }) => reread(item.name)));
  context.onDispose(definitions.profiles.onChange(reread));
  context.onDispose(devices.devices.onChange(soon));
  context.onDispose(
    broker.onChange((hasMoved) => {
      if (hasMoved) relays.ours.forgetAliases();
      // At once: a broker that was another until now may have become ours, and what is relayed to it would go round.
      void (hasMoved ? relays.set([]) : relays.forgetBoardsHere());
      soon();
    }),
  );
  context.onDispose(broker.boards.fill(relays.gate(upToDate)));
  context.onDispose(
    devices.relayWith({
      profileOf: (device) => announced.profileOf(device),
      problemOf(device, isAsleep) {
        const known = read.get(device);
        const problem = typeof known === 'string' ? known : relays.problemOf(device.name, isAsleep);
        return problem && redactor.text(problem);
      },
    }),
  );
  soon();

  /** As the devices feature's, which knows only the files that have `api:`. */
  function matchOf(hostname: string): HostnameMatch {
    const match = devices.matchOf(hostname);
    const { definition } = match.device || match.definition ? {} : devices.matchOf(withoutMacSuffix(hostname));
    const isKept = definition && definitions.definitions.get(definition)?.config?.imported?.keepsIdentity;
    return isKept && addsMacSuffix(definitions.profiles.designOf(definition)) ? { definition } : match;
  }

  return {
    matchOf,
    /** Makes a board on our broker a device. When it resolves, the board is being listened to. */
    async adopt(hostname: string, actor: Actor): Promise<Device> {
      await upToDate();
      const refusalOf = (board: Board) => relays.place([...boards(), board]).refusals.get(board.name);
      const name = await announced.adopt(hostname, actor, { matchOf, refusalOf });
      await upToDate();
      return devices.devices.read(name);
    },
  };
}
