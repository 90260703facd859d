import { api } from '../api/client';
import { refresh } from '../api/queries';
import { recordsAt } from '../api/records';
import { confirmDelete } from '../ui/confirm';
import { plural } from '../ui/format';
import { toast } from '../ui/toasts';
import { nameOf, sourceOf, type DataViewOptions, type Row } from './data-view-options';

/** Asks, then deletes. An admin's go in one request, so that a refusal deletes none; a user's API takes one at a time. */
export function deleterOf<T extends Row>(options: DataViewOptions<T>, isAdmin: boolean): (items: T[]) => Promise<void> {
  const { entity, deleteNote = 'The trash keeps what you delete.' } = options;
  const source = sourceOf(options);
  return async (items) => {
    const [first] = items;
    const what = items.length === 1 ? nameOf(first!, entity) : plural(items.length, entity.singular, entity.plural);
    if (!(await confirmDelete(`${what}. ${deleteNote}`))) return;
    try {
      if (isAdmin && items.length > 1 && !source.startsWith('/api/'))
        await api('POST records/:entity/delete', {
          params: { entity: entity.recordsName ?? entity.name },
          body: { ids: items.map(({ id }) => id) },
        });
      else for (const { id } of items) await recordsAt(source).remove(id);
      toast(`Deleted ${what}`);
    } finally {
      await refresh(source);
    }
  };
}
