import { Readable } from 'node:stream';
import { checkMemberQuery } from '@shared/accounts/admin-fields';
import { AppError, notFound } from '@shared/api/errors';
import { describeSchema } from '@shared/entities/describe';
import { requireAccess } from '../../auth/auth';
import { sourceFor } from '../../auth/member-view';
import type { FeatureContext } from '../../feature';
import { deletedReply, downloadReply } from '../../http/route';
import type { ImportTarget, RecordSource, WritableSource } from '../../store/record-source';
import { csvText, inChunks, jsonText, matchingItems } from './export-records';
import { importRecords } from './import-records';
import { serveTrash } from './trash';

export { plainHeading } from './columns';
export { importRecords };

/** What every list can do beyond one record at a time: export, import, delete many, and the trash. */
export function startRecords(context: FeatureContext): void {
  const { sources, store, events } = context.services;

  function sourceOf<S extends RecordSource>(name: string, ability: keyof S): S {
    const source = sources.get(name.toLowerCase()) ?? store.collections.get(name);
    if (!source) throw notFound(`There is no list named "${name}"`);
    if (!(ability in source))
      throw new AppError(405, 'read_only', `The list of ${source.entity.plural} cannot be changed this way.`);
    return source as S;
  }

  context.route('GET records/:entity/export', ({ param, query, actor, user }) => {
    requireAccess(query.secrets ? 'admin' : sources.get(param('entity').toLowerCase())?.entity.access?.read, user);
    const source = sourceFor(sourceOf<RecordSource>(param('entity'), 'list'), user);
    // Here, since a download that has begun can no longer be refused.
    if (!user?.admin) checkMemberQuery(describeSchema(source.entity.schema), query);
    const { name } = source.entity;
    if (query.secrets) events.record(`${name}/export`, actor, { secrets: true });
    const items = matchingItems(source, query, query.secrets);
    const [text, type] =
      query.format === 'csv' ? [csvText(items, source.entity), 'text/csv'] : [jsonText(items), 'application/json'];
    return downloadReply(`${name}.${query.format}`, Readable.from(inChunks(text)), `${type}; charset=utf-8`);
  });

  context.route('POST records/:entity/import', ({ param, query, stream, actor }) =>
    importRecords(sourceOf<ImportTarget>(param('entity'), 'saveMany'), stream, query, actor, store.references),
  );

  context.route('POST records/:entity/delete', async ({ param, body, actor }) => {
    const source = sourceOf<WritableSource>(param('entity'), 'remove');
    if (source.removeMany) await source.removeMany(body.ids, actor);
    else for (const id of body.ids) await source.remove(id, actor);
    return deletedReply();
  });

  serveTrash(context);
}
