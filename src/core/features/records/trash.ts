import { z } from 'zod';
import { notFound } from '@shared/errors';
import { listQuerySchema } from '@shared/list-query';
import { queryItems } from '@shared/search';
import type { TrashItem } from '@shared/trash';
import type { FeatureContext } from '../../feature';
import { deletedReply } from '../../http/route';
import type { Actor } from '../../store/record-source';

const TRASH = '/adminapi/v1/trash';

export function serveTrash(context: FeatureContext): void {
  const { store, events, trashBins } = context.services;
  const binOf = (entity: string) => trashBins.get(entity) ?? store.collections.get(entity);

  const everything = (): TrashItem[] =>
    [...store.collections.values()]
      .flatMap((collection): TrashItem[] =>
        collection.trash().map(({ _deleted, ...record }) => ({
          id: _deleted!.key,
          entity: collection.entity.name,
          kind: collection.entity.singular,
          name: typeof record.name === 'string' ? record.name : record.id,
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
      events.record(`trash/erase/${entity}`, actor, { count: keys.length });
    }
    return deletedReply();
  }

  context.route({
    method: 'GET',
    path: TRASH,
    summary: 'List deleted records',
    query: listQuerySchema,
    handle: ({ query }) => queryItems(everything(), query, ['name', 'kind', 'deletedBy']),
  });
  context.route({
    method: 'GET',
    path: `${TRASH}/:id`,
    summary: 'Read one deleted record',
    handle: ({ param }) => find(param('id')),
  });
  context.route({
    method: 'POST',
    path: `${TRASH}/:id/restore`,
    summary: 'Bring a deleted record back',
    handle: ({ param, actor }) => binOf(find(param('id')).entity)!.restore(param('id'), actor),
  });
  context.route({
    method: 'POST',
    path: `${TRASH}/erase`,
    summary: 'Erase the named deleted records for good, or all of them',
    body: z.union([z.object({ ids: z.array(z.string()) }), z.object({ all: z.literal(true) })]),
    handle({ body, actor }) {
      const ids = 'ids' in body ? new Set(body.ids) : undefined;
      return erase(
        everything().filter(({ id }) => ids?.has(id) ?? true),
        actor,
      );
    },
  });
}
