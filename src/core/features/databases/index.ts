import { databaseEntity, databaseEntryEntity, type DatabaseSummary } from '@shared/entities/database';
import { AppError, badRequest, codeOf } from '@shared/api/errors';
import { queryItems } from '@shared/records/search';
import type { FeatureContext } from '../../feature';
import { deletedReply } from '../../http/route';
import { changedSince } from '../../store/record-shape';
import { freeFormKeyValues, recordsAsKeyValues, type KeyValues } from './key-values';

/** Every collection as a key-value grid, beside free-form databases that take any JSON. */
export async function startDatabases(context: FeatureContext): Promise<void> {
  const { collections } = context.services.store;
  const collectionNamed = (name: string) =>
    [...collections].find(([each]) => each.toLowerCase() === name.toLowerCase())?.[1];
  const databases = await context.collection(databaseEntity, {
    check({ after }) {
      if (after && collectionNamed(after.id)) throw new AppError(409, 'duplicate_id', 'This id already exists');
    },
  });
  const entries = await context.collection(databaseEntryEntity);
  // A free-form database keeps its name if an entity takes the same one later.
  const recordsNamed = (name: string) =>
    databases.get(name) || [databaseEntity, databaseEntryEntity].some((own) => own.name === name.toLowerCase())
      ? undefined
      : collectionNamed(name);

  function open(name: string): KeyValues {
    const collection = recordsNamed(name);
    return collection ? recordsAsKeyValues(collection) : freeFormKeyValues(databases.require(name).id, entries);
  }

  function summaries(): DatabaseSummary[] {
    const counts = new Map<string, number>();
    for (const { database } of entries.all()) counts.set(database, (counts.get(database) ?? 0) + 1);
    return [
      ...[...collections].flatMap(([name, { size }]) =>
        recordsNamed(name) ? [{ id: name, name, kind: 'records' as const, count: size }] : [],
      ),
      ...databases.all().map(({ id }) => ({ id, name: id, kind: 'free-form' as const, count: counts.get(id) ?? 0 })),
    ];
  }

  context.route('GET databases', ({ query }) => queryItems(summaries(), query, ['name', 'kind']));
  context.route('POST databases', ({ body, actor }) => databases.create(body, actor));
  context.route('GET databases/:name', ({ param, query }) => {
    const database = open(param('name'));
    const { items, ...paging } = database.list(query);
    const revisions = items.map(({ key }) => database.revisionOf(key));
    return { id: param('name'), name: param('name'), entries: items, revisions, ...paging };
  });
  context.route('GET databases/:name/:key', ({ param }) => open(param('name')).read(param('key')));
  context.route('POST databases/:name/:key', async ({ param, query, body, actor }) => {
    const [name, key] = [param('name'), param('key')];
    if (body === undefined) throw badRequest("Send the entry's JSON as the body");
    if (!recordsNamed(name) && !databases.get(name)) {
      await databases
        .create({ name }, actor)
        .catch((error: unknown) => codeOf(error) === 'duplicate_id' || Promise.reject(error));
    }
    const database = open(name);
    return database.put(key, body, actor, query.revision).catch((error: unknown) => {
      if (codeOf(error) !== 'conflict' || query.revision === undefined) throw error;
      throw changedSince('entry', { ...database.read(key), revision: database.revisionOf(key) });
    });
  });
  for (const method of ['GET', 'POST'] as const) {
    context.route(`${method} databases/:name/:key/delete`, ({ param, actor }) =>
      open(param('name')).remove(param('key'), actor).then(deletedReply),
    );
  }
  // As a POST this address stores the key "delete".
  context.route('GET databases/:name/delete', ({ param, actor }) =>
    databases.remove(param('name'), actor).then(deletedReply),
  );
}
