import { messageOf } from '@shared/api/errors';
import type { Findings, FoundBoard } from '@shared/finding/found-boards';
import { nativeAddressText } from '@shared/links/native-address';
import { formatCount } from '@shared/text/counts';
import type { FeatureContext } from '../../feature';
import { browseBoards, MAX_BOARDS } from '../../network/mdns';
import { pacedMap } from '../../pacer';
import type { DevicesFeature } from '../devices';
import type { Relay } from '../relay';
import { boardsOnBroker } from './boards-on-broker';
import { mergeFound } from './merge-found';

/** Find devices. Nothing is sent or listened for until an admin asks. */
export function startFinding(context: FeatureContext, { devices, relay }: { devices: DevicesFeature; relay: Relay }) {
  const { broker, events } = context.services;
  const stopping = new AbortController();
  /** Those who ask at the same time share one search. */
  let search: Promise<Findings> | undefined;

  async function byMdns(): Promise<FoundBoard[]> {
    const boards = await browseBoards(stopping.signal);
    return boards.map(({ hostname, friendlyName, address, port, mac, version, hasApi, needsKey }) => ({
      hostname,
      friendlyName,
      address,
      mac,
      version,
      foundBy: ['mdns'],
      answered: true,
      apiAddress: hasApi ? nativeAddressText({ host: address, port }) : undefined,
      needsKey,
      entities: 0,
    }));
  }

  async function find(): Promise<Findings> {
    const problems: string[] = [];
    const orNone = (way: Promise<FoundBoard[]>) => way.catch((error: unknown) => (problems.push(messageOf(error)), []));
    const ways = await Promise.all([byMdns(), boardsOnBroker(broker, stopping.signal)].map(orNone));
    const all = mergeFound(ways.flat());
    if (ways.some(({ length }) => length >= MAX_BOARDS) || all.length > MAX_BOARDS)
      problems.push(`At most ${formatCount(MAX_BOARDS)} boards are listed, and there may be more.`);
    const boards = await pacedMap(all.slice(0, MAX_BOARDS), (board) => {
      const { device, definition } = relay.matchOf(board.hostname);
      return { ...board, device: device?.name, definition };
    });
    return { boards, problems };
  }

  context.onDispose(() => stopping.abort());
  context.route('POST fleet/find', ({ actor }) => {
    events.record('devices/find', actor);
    return (search ??= find().finally(() => (search = undefined)));
  });
  context.route('POST fleet/find/adopt', ({ body: { hostname, address, key }, actor }) =>
    address ? devices.adopt({ hostname, address, key }, actor) : relay.adopt(hostname, actor),
  );
}
