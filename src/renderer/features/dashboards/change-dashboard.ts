import PQueue from 'p-queue';
import { AppError } from '@shared/api/errors';
import type { Dashboard, Tile } from '@shared/entities/dashboard';
import { sameValue } from '@shared/values';
import { api } from '../../api/client';
import { refresh } from '../../api/queries';

type Edit = (current: Dashboard) => Partial<Pick<Dashboard, 'name' | 'groups' | 'range' | 'tiles'>>;

const TRIES = 3;
const turns = new PQueue({ concurrency: 1 });

/** Saves one edit, made on the dashboard as it is stored now, so that what another window did meanwhile stays. */
export function changeDashboard(id: string, edit: Edit): Promise<void> {
  async function save(tries: number): Promise<void> {
    const current = await api('GET dashboards/:id', { params: { id } });
    const body = { ...edit(current), _revision: current._revision };
    try {
      await api('POST dashboards/:id', { params: { id }, body });
    } catch (error) {
      if (tries > 1 && error instanceof AppError && error.status === 409) return save(tries - 1);
      throw error;
    }
  }
  return turns.add(() => save(TRIES).finally(() => refresh('dashboards')));
}

/**
 * For a form that may have been open for long. Gives a check that refuses once for each change that another window
 * made to what the form edits.
 */
export function conflictCheck<T>(what: string, opened: T): (stored: T) => void {
  let known = opened;
  return (stored) => {
    if (sameValue(stored, known)) return;
    known = stored;
    const how = stored === undefined ? 'removed' : 'changed';
    throw new Error(`${what} was ${how} in another window. Save again to keep yours, or close this to keep that.`);
  };
}

export function requireTile(tiles: Tile[], id: string): Tile {
  const tile = tiles.find((each) => each.id === id);
  if (!tile) throw new Error('That tile was removed in another window.');
  return tile;
}
