import PQueue from 'p-queue';
import { useState } from 'react';
import { AppError, messageOf } from '@shared/api/errors';
import { isAdoptableOnBroker, type FoundBoard } from '@shared/finding/found-boards';
import { api } from '../../api/client';
import { refresh } from '../../api/queries';

export type Outcome =
  | { state: 'adopting' }
  | { state: 'adopted'; device: string }
  | { state: 'failed'; error: string; code?: string };

/** A browser has six connections to a host, and the rest of the page needs some. */
const AT_ONCE = 4;

async function adopt(board: FoundBoard, key: string): Promise<Outcome> {
  const { hostname, apiAddress, needsKey, definition } = board;
  const isLockedOut = needsKey && !key && !definition && isAdoptableOnBroker(board);
  const way = apiAddress && !isLockedOut ? { address: apiAddress, key: key || undefined } : {};
  try {
    return { state: 'adopted', device: (await api('POST fleet/find/adopt', { body: { hostname, ...way } })).name };
  } catch (error) {
    const known = error instanceof AppError ? error : undefined;
    return { state: 'failed', error: known?.extra.fieldErrors?.key?.[0] ?? messageOf(error), code: known?.code };
  }
}

/** Adopts several boards side by side. Each has its own outcome, by hostname. */
export function useAdoptions() {
  const [outcomes, setOutcomes] = useState<ReadonlyMap<string, Outcome>>(new Map());
  const note = (hostname: string, outcome: Outcome) => setOutcomes((known) => new Map(known).set(hostname, outcome));

  async function adoptAll(boards: FoundBoard[], keys: ReadonlyMap<string, string>): Promise<void> {
    for (const { hostname } of boards) note(hostname, { state: 'adopting' });
    await new PQueue({ concurrency: AT_ONCE }).addAll(
      boards.map(
        (board) => async () => note(board.hostname, await adopt(board, keys.get(board.hostname)?.trim() ?? '')),
      ),
    );
    void refresh('devices');
  }
  return { outcomes, adoptAll, forget: () => setOutcomes(new Map()) };
}
