import type { FoundBoard } from '@shared/finding/found-boards';
import { naturalOrder } from '@shared/text/name-lists';

/** One row for each name, in which what was heard first wins. */
export function mergeFound(sightings: FoundBoard[]): FoundBoard[] {
  const byHostname = new Map<string, FoundBoard>();
  for (const board of sightings) {
    const known = byHostname.get(board.hostname) ?? board;
    const given = Object.entries(known).filter(([, value]) => value !== undefined);
    byHostname.set(board.hostname, {
      ...board,
      ...Object.fromEntries(given),
      foundBy: [...new Set([...known.foundBy, ...board.foundBy])],
      answered: known.answered || board.answered,
      entities: Math.max(known.entities, board.entities),
    });
  }
  const boards = [...byHostname.values()];
  const answering = new Set(boards.flatMap(({ answered, mac }) => (answered && mac) || []));
  // A board that was renamed has left messages under its old name.
  return boards
    .filter(({ answered, mac }) => answered || !mac || !answering.has(mac))
    .sort((a, b) => naturalOrder(a.hostname, b.hostname));
}
