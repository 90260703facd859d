import { realpath } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { badRequest, invalidFields, notFound } from '@shared/api/errors';
import type { ListedFolder } from '@shared/api/routes/folders';
import { folderEntity, type FolderFields } from '@shared/entities/folder';
import { notify } from '../../events/notify';
import type { FeatureContext } from '../../feature';
import { leadsOutside } from '../../paths/resolve-inside';
import type { Collection } from '../../store/collection';
import { unlessDiskFull } from '../../store/disk-space';
import { duplicateId } from '../../store/record-shape';
import { readOnly, type Actor } from '../../store/record-source';
import type { Definitions } from '../definitions';
import type { DevicesFeature } from '../devices';
import { findConfigurations } from './find-configurations';
import { FolderReader } from './folder-reader';
import { differsFromProfile, type LinkedDefinition } from './linked-definition';
import { LinkedFolder, whyUnreadable } from './linked-folder';
import { Linking, type SeenRow } from './linking';
import { addFolderRoutes } from './routes';
import { fullPathOf } from './typed-path';
import { addUploadRoute, removeUnusedUploads } from './uploads';

const overlap = (a: string, b: string) => !leadsOutside(relative(a, b)) || !leadsOutside(relative(b, a));
const linkedAlready = (holder: string) => `Its files are linked already, as part of "${holder}".`;

/** Folders of ESPHome files, which stay the truth: each configuration in one is a definition with its device. */
export async function startFolders(
  context: FeatureContext,
  { definitions, devices }: { definitions: Definitions; devices: DevicesFeature },
) {
  const { store, paths, log, listening } = context.services;
  const linking = new Linking(definitions, devices, await store.table<SeenRow>('folders.seen'));
  const running = new Map<string, LinkedFolder>();
  const readerOf = ({ path, uploaded = false }: FolderFields) =>
    new FolderReader(uploaded ? join(paths.data, path) : path, uploaded, paths.data);
  const failed = (err: unknown) => log.error({ err }, 'Could not tidy up after a linked folder');

  async function refuseUnlessLinkable(fields: FolderFields): Promise<void> {
    const refusal = (message: string) => (fields.uploaded ? badRequest(message) : invalidFields({ path: [message] }));
    const reader = readerOf(fields);
    const found = await findConfigurations(reader, new Map()).catch((error: unknown) => {
      throw refusal(whyUnreadable(fields.uploaded ? 'The zip' : reader.root, error));
    });
    if (found.length === 0)
      throw refusal(
        'It holds no ESPHome configuration: a YAML file that has, or includes, an "esphome:" section with a name.',
      );
    for (const other of fields.uploaded
      ? []
      : folders.all().filter(({ name, uploaded }) => name !== fields.name && !uploaded))
      if (overlap(await realpath(reader.root), await realpath(other.path).catch(() => other.path)))
        throw refusal(linkedAlready(other.name));
  }

  const folders: Collection<FolderFields> = await context.collection(folderEntity, {
    async prepare(fields, { previous }) {
      if (!previous && folders.get(fields.name)) throw duplicateId('name');
      if (fields.path === previous?.path) return {};
      if (previous?.uploaded) throw invalidFields({ path: ['An uploaded folder stays in the data folder'] });
      const path = fields.uploaded ? fields.path : fullPathOf(fields.path);
      await refuseUnlessLinkable({ ...fields, path });
      return { path };
    },
    // A folder that comes back from the trash is not prepared again.
    check({ before, after }, others) {
      if (before || !after || after.uploaded) return;
      const other = others().find(({ path, uploaded }) => !uploaded && overlap(path, after.path));
      if (other) throw badRequest(linkedAlready(other.name));
    },
    computed: {
      configurations: ({ name }) => linking.definitionsOf(name).length,
      problem: ({ name }) => running.get(name)?.problem,
    },
  });
  const release = () => linking.release((name) => folders.get(name) !== undefined);

  function run(name: string): LinkedFolder | undefined {
    running.get(name)?.stop();
    running.delete(name);
    const record = folders.get(name);
    if (!record) return undefined;
    const list = () => store.nameOf(folders as unknown as Collection);
    const onNews = () => notify(context.services, list(), 'update', name, JSON.stringify(folders.listed(record)));
    const folder = new LinkedFolder(record, readerOf(record), { definitions, linking, isWatched: listening, onNews });
    running.set(name, folder);
    return folder;
  }

  function folderNamed(name: string): LinkedFolder {
    const folder = running.get(name);
    if (!folder) throw notFound(`There is no linked folder "${name}"`);
    return folder;
  }

  /** A write is answered once the definitions and devices have followed it. */
  async function followed({ id }: { id: string }, actor: Actor) {
    await folderNamed(id).sync(actor);
    return folders.read(id) as ListedFolder;
  }

  context.onDispose(
    folders.onChange(({ item, actor }) => void (run(item.name)?.sync(actor) ?? release().catch(failed))),
  );
  context.onDispose(() => {
    running.forEach((folder) => folder.stop());
    return linking.idle();
  });
  context.onDispose(
    definitions.profiles.onChange((name) => {
      const definition = definitions.definitions.get(name) as LinkedDefinition | undefined;
      if (definition?.linked && differsFromProfile(definitions, definition))
        running.get(definition.linked.folder)?.syncSoon();
    }),
  );
  // One that is deleted shows as left out, and one that is back from the trash may be behind.
  context.onDispose(
    definitions.definitions.onChange(
      ({ restored, item }) => restored && running.get(item.linked?.folder ?? '')?.syncSoon(),
    ),
  );
  definitions.writeLinkedWith((before, after) =>
    folderNamed(before.linked!.folder).write(before as LinkedDefinition, after),
  );

  context.serve({
    ...readOnly(folders),
    create: async (input, actor) => followed(await folders.create(input, actor), actor),
    update: async (id, patch, actor) => followed(await folders.update(id, patch, actor), actor),
    remove: (id, actor) => folders.remove(id, actor).then(() => linking.idle()),
  });
  addFolderRoutes(context, { definitions, devices, linking }, folderNamed);
  addUploadRoute(context, folders, followed);

  await unlessDiskFull(release());
  await removeUnusedUploads(paths.data, folders);
  // A command that works on the data needs them as they are now. Anything else must not wait for a share.
  const synced = folders.all().map(({ name }) => run(name)!.sync());
  if (!listening) await Promise.all(synced);
}
