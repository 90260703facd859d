import { AppError, messageOf, notFound } from '@shared/api/errors';
import { queryItems } from '@shared/records/search';
import type { TrashItem } from '@shared/records/trash';
import type { FeatureContext } from '../../feature';
import { deletedReply } from '../../http/route';
import type { Actor } from '../../store/record-source';

const REASONS_SHOWN = 5;

export function serveTrash(context: FeatureContext): void {
  const { store, events, trashBins } = context.services;
  const binOf = (entity: string) => trashBins.get(entity) ?? store.collections.get(entity);

  const everything = (): TrashItem[] =>
    [...store.collections.values()]
      .flatMap((collection): TrashItem[] =>
        collection.trash().map(({ _deleted, ...record }) => ({
          id: _deleted!.key,
          entity: store.nameOf(collection),
          kind: collection.entity.singular,
          name: typeof record.name === 'string' ? record.name : collection.titleOf(record),
          deleted: _deleted!.at,
          deletedBy: _deleted!.by,
          record,
        })),
      )
      .concat([...trashBins.values()].flatMap((bin) => bin.list()))
      .sort((a, b) => (a.deleted < b.deleted ? -1 : Number(a.deleted > b.deleted)));

  function find(id: string): TrashItem {
    const item = everything().find((each) => each.id === id);
    if (!item) throw notFound('That record is no longer in the trash');
    return item;
  }

  async function erase(items: TrashItem[], actor: Actor) {
    for (const entity of new Set(items.map((item) => item.entity))) {
      const keys = items.flatMap((item) => (item.entity === entity ? [item.id] : []));
      await binOf(entity)?.purge(keys);
      for (const { name, record } of items.filter((item) => item.entity === entity))
        events.record(`${entity}/erase/${String(record.id ?? name)}`, actor, { name });
      events.record(`trash/erase/${entity}`, actor, { count: keys.length });
    }
    return deletedReply();
  }

  /** Answers with those that stay in the trash, and why. */
  async function restoreWhatCan(items: TrashItem[], actor: Actor): Promise<Map<TrashItem, string>> {
    const refused = new Map<TrashItem, string>();
    for (const entity of new Set(items.map((item) => item.entity))) {
      const own = items.filter((item) => item.entity === entity);
      const together = store.collections.get(entity)?.restoreMany(
        own.map(({ id }) => id),
        actor,
      );
      if (
        await together?.then(
          () => true,
          () => false,
        )
      )
        continue;
      for (const item of own)
        await binOf(entity)!
          .restore(item.id, actor)
          .catch((error: unknown) => refused.set(item, messageOf(error)));
    }
    return refused;
  }

  /** One may need another back first, so it goes round while any returns. Of namesakes, the last deleted wins. */
  async function restore(ids: ReadonlySet<string>, actor: Actor) {
    let waiting = everything()
      .filter(({ id }) => ids.has(id))
      .reverse();
    if (waiting.length < ids.size) throw notFound('Some of those are no longer in the trash');
    while (waiting.length > 0) {
      const refused = await restoreWhatCan(waiting, actor);
      if (refused.size === waiting.length) {
        const reasons = [...refused].slice(0, REASONS_SHOWN).map(([{ name }, reason]) => `${name}: ${reason}`);
        const message = [`Restored ${ids.size - refused.size} of ${ids.size}.`, ...reasons].join('\n');
        throw new AppError(409, 'not_all_restored', message, { details: { left: waiting.map(({ id }) => id) } });
      }
      waiting = [...refused.keys()];
    }
    return { restored: ids.size };
  }

  context.route('POST trash/restore', ({ body, actor }) => restore(new Set(body.ids), actor));
  context.route('GET trash', ({ query }) => queryItems(everything(), query, ['name', 'kind', 'deletedBy']));
  context.route('GET trash/:id', ({ param }) => find(param('id')));
  context.route('POST trash/:id/restore', ({ param, actor }) =>
    binOf(find(param('id')).entity)!.restore(param('id'), actor),
  );
  context.route('POST trash/erase', ({ body, actor }) => {
    const ids = 'ids' in body ? new Set(body.ids) : undefined;
    return erase(
      everything().filter(({ id }) => ids?.has(id) ?? true),
      actor,
    );
  });
}
