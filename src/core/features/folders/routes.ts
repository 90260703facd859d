import { join } from 'node:path';
import { badRequest, notFound } from '@shared/api/errors';
import { base64In } from '@shared/definitions/binary-files';
import type { FeatureContext } from '../../feature';
import { downloadReply } from '../../http/route';
import { contentsOf, filesOf, type FolderParts } from './folder-contents';
import { mergedEdit } from './folder-edits';
import { zipOf } from './folder-zip';
import { historyOf, textAt } from './git-history';
import type { LinkedFolder } from './linked-folder';

export function addFolderRoutes(
  context: FeatureContext,
  parts: FolderParts,
  folderNamed: (name: string) => LinkedFolder,
) {
  const { definitions, linking } = parts;
  const { events } = context.services;

  /** The page gets no other file, whatever path it asks for. */
  async function withFile(name: string, path: string): Promise<LinkedFolder> {
    const folder = folderNamed(name);
    const file = (await filesOf(parts, folder)).find((each) => each.path === path);
    if (!file) throw notFound(`${path} is neither YAML of this folder nor read by one of its configurations`);
    if (!file.isText) throw badRequest(`${path} is not text`);
    return folder;
  }

  context.route('GET folders/:id/contents', ({ param }) => contentsOf(parts, folderNamed(param('id'))));

  context.route('POST folders/:id/check', async ({ param, body, actor }) => {
    const folder = folderNamed(param('id'));
    if (body.takeIn.length > 0) await linking.takeIn(folder.record.name, body.takeIn);
    folder.syncSoon();
    await folder.sync(actor);
    for (const { name } of linking.definitionsOf(folder.record.name)) definitions.profiles.tryAgain(name);
    return contentsOf(parts, folder);
  });

  context.route('POST folders/:id/secrets', async ({ param, body, actor }) => {
    const folder = folderNamed(param('id'));
    await folder.supply(body, actor);
    events.record(`folders/secrets/${folder.record.name}`, actor, { names: Object.keys(body) });
    return contentsOf(parts, folder);
  });

  context.route('GET folders/:id/file', async ({ param, query: { path, commit } }) => {
    const { reader, problem } = await withFile(param('id'), path);
    if (commit) return { text: await textAt(join(reader.root, path), commit) };
    if (problem) throw notFound(problem);
    const file = await reader.readAgain(path);
    if (file?.problem !== undefined) throw badRequest(file.problem);
    if (file && base64In(file.content) !== undefined) throw badRequest(`${path} is not text`);
    return { text: file?.content ?? '' };
  });

  context.route('POST folders/:id/file', async ({ param, body: { path, base, text }, actor }) => {
    const folder = await withFile(param('id'), path);
    const [saved] = await folder.edit(() => [mergedEdit(path, base, text)], actor);
    events.record(`folders/edit/${folder.record.name}`, actor, { path });
    return { text: saved! };
  });

  context.route('GET folders/:id/history', async ({ param, query: { path } }) => {
    const { record, reader } = await withFile(param('id'), path);
    if (record.uploaded) return { commits: [], problem: 'An uploaded folder has no git history.' };
    return historyOf(join(reader.root, path));
  });

  context.route('GET folders/:id/zip', async ({ param }) => {
    const { record, reader } = folderNamed(param('id'));
    if (!record.uploaded) throw badRequest(`It was not uploaded. Its files are at ${record.path}.`);
    return downloadReply(`${record.name}.zip`, await zipOf(reader.root), 'application/zip');
  });
}
