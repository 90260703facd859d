import type { BrokerAccess } from '@shared/links/board-mqtt';
import { filtersOf, TopicIndex } from '@shared/links/board-topics';
import { getOrInsert } from '@shared/maps';
import { isCoreTopic } from '../../broker/access-rules';
import type { Board } from './board-group';
import { rootsOf } from './our-broker';

/** Which boards are heard where. */
export interface Placing {
  here: Board[];
  /** By their broker and sign-in. */
  elsewhere: Map<string, Board[]>;
  /** Why a board cannot be told from another, by its device's name. */
  refusals: Map<string, string>;
}

/** Why it cannot be on our broker, where the first level of a topic says whose it is. */
function clashOf(board: Board, isDevice: (name: string) => boolean): string | undefined {
  const root = rootsOf(board).find((each) => each !== board.name && (isDevice(each) || isCoreTopic(each)));
  const owner = root && (isDevice(root) ? `the device ${root}. Rename that device` : 'Wirebench itself');
  return owner && `Its topics begin with ${root}/, which on this broker belongs to ${owner}.`;
}

/** What a board announces is only its own word, which must not win it the topics of another sign-in. */
function trespassOf({ topics, access }: Board, others: TopicIndex<Board>): string | undefined {
  const owners = filtersOf(topics).flatMap((filter) => others.ownersOf(filter));
  const owner = owners.find((other) => other.access.username !== access.username && !other.isAnnounced);
  return owner && access.username ? `It has announced topics that belong to the device ${owner.name}.` : undefined;
}

/** Of two boards with one prefix on one broker, the earlier has it, and one with a file comes before one without. */
export function place(
  boards: Board[],
  isOurs: (access: BrokerAccess) => boolean,
  isDevice: (name: string) => boolean,
): Placing {
  const placing: Placing = { here: [], elsewhere: new Map(), refusals: new Map() };
  const [announced, filed] = [true, false].map((is) => boards.filter(({ isAnnounced = false }) => isAnnounced === is));
  const filedHere = new TopicIndex(filed!.filter(({ access }) => isOurs(access)));
  const holders = new Map<string, string>();
  for (const board of [...filed!, ...announced!]) {
    const { name, access, topics, isAnnounced } = board;
    const isHere = isAnnounced || isOurs(access);
    const prefix = JSON.stringify([isHere || [access.host, access.port], topics.prefix || topics.hostname]);
    const refusal =
      (holders.has(prefix) && `The device ${holders.get(prefix)} has the same MQTT prefix on the same broker.`) ||
      (isHere && clashOf(board, isDevice)) ||
      (isAnnounced && trespassOf(board, filedHere));
    if (refusal) {
      placing.refusals.set(name, refusal);
      continue;
    }
    holders.set(prefix, name);
    const key = JSON.stringify(access);
    (isHere ? placing.here : getOrInsert(placing.elsewhere, key, () => [])).push(board);
  }
  return placing;
}
