import { join } from 'node:path';
import PQueue from 'p-queue';
import { listQuery } from '@shared/api/list-query';
import type { ChangeKind } from '@shared/broker/topics';
import { notify } from '../../events/notify';
import type { FeatureContext } from '../../feature';
import { Compiler } from '../../user-code/compiler';
import { Threads } from '../../user-code/threads';
import type { Files } from '../files';
import { Apis } from './apis/apis';
import { CodeFolder, type CodeFile } from './code-folder';
import type { CodeKind } from './code-kind';
import { CodeSource } from './code-source';
import { writeEditorTypes } from './editor-types';
import { FileData, type TrashedRow } from './file-data';
import { addLinkRoutes } from './objects/link-routes';
import { MenuLinks } from './pages/menu-links';
import { Objects } from './objects/objects';
import { addPageRoutes } from './pages/page-routes';
import { Pages } from './pages/pages';
import { addStatusRoute } from './status-route';
import { RunCauses } from './tasks/run-causes';
import { RunHistory } from './tasks/run-history';
import { addTaskRoutes } from './tasks/task-routes';
import { TaskRuns } from './tasks/task-runs';
import { Tasks } from './tasks/tasks';
import { addTemplateRoute } from './template-route';
import { watchCustomFolder } from './watch-folder';

export type LowCode = Awaited<ReturnType<typeof startLowCode>>;

/** Objects, APIs, pages and tasks: the user's TypeScript under `files/custom`, kept running as it changes. */
export async function startLowCode(context: FeatureContext, { files }: { files: Files }) {
  const { services } = context;
  const { paths, log } = services;
  const { root } = files.tree;
  const compiler = new Compiler(root, paths.app, join(paths.data, 'cache', 'code'));
  const threads = new Threads(services, compiler);

  function open<Settings>(kind: CodeKind<Settings>) {
    const announce = (change: ChangeKind, file: CodeFile | undefined) => {
      const item = file && source.itemOf(file);
      if (item) notify(services, kind.entity.name, change, item.id, JSON.stringify(item));
    };
    const folder = new CodeFolder(kind, services, compiler, announce);
    const source: CodeSource = new CodeSource(folder as CodeFolder, services, files, sync);
    context.serve(source);
    context.onDispose(() => folder.close());
    return { folder, source, announceUpdate: (name: string) => announce('update', folder.files.get(name)) };
  }

  const objectKind = new Objects(services, threads);
  const pageKind = new Pages(services, root, objectKind, await MenuLinks.open(services));
  const causes = new RunCauses(context);
  const runs = new TaskRuns(services, threads, causes, await RunHistory.open(services), (task) =>
    tasks.announceUpdate(task),
  );
  const taskKind = new Tasks(threads, runs, causes);
  const objects = open(objectKind);
  const apis = open(new Apis(threads, objectKind));
  const pages = open(pageKind);
  const tasks = open(taskKind);
  const kinds = [objects, apis, pages, tasks];
  context.onDispose(() => runs.close());

  let closed = false;
  const syncing = new PQueue({ concurrency: 1 });
  async function syncAll(first: boolean) {
    if (closed) return;
    const changedObjects = await objects.folder.sync();
    for (const file of apis.folder.files.values()) {
      if (changedObjects.includes(file.version?.settings.object ?? '')) await apis.folder.restart(file);
    }
    // An API gives or takes an object's feature, and may be closed to a page's users.
    if ((await apis.folder.sync()).length > 0)
      for (const { folder, announceUpdate } of [objects, pages])
        for (const name of folder.files.keys()) announceUpdate(name);
    await pages.folder.sync();
    await tasks.folder.sync();
    if (first) await pageKind.forgetAllBut(pages.folder.files);
    if (!first && changedObjects.length === 0) return;
    await writeEditorTypes(
      paths.app,
      root,
      [...objects.folder.files.values()].flatMap(({ name, version }) =>
        version ? [[name, version.settings.keys]] : [],
      ),
    );
  }
  function sync(first = false): Promise<void> {
    return syncing
      .add(() => syncAll(first))
      .catch((err: unknown) => log.error({ err }, 'Could not load the custom code'));
  }
  context.onDispose(() => {
    closed = true;
    return syncing.onIdle();
  });
  await sync(true);
  const fileData = new FileData(await services.store.table<TrashedRow>('files.trash.data'), files);
  context.onDispose(files.onErase(() => fileData.dropErased()));
  context.onDispose(
    files.onChange(async (change) => {
      await sync();
      for (const { folder, announceUpdate } of [objects, tasks])
        for (const name of await fileData.follow(folder as CodeFolder, change)) announceUpdate(name);
    }),
  );
  context.onDispose(
    files.guard((path, to = '') => {
      for (const { name, path: own } of objects.folder.files.values()) {
        const next = objects.folder.nameAt(to);
        if (path !== objects.folder.path && (path !== own || next === name)) continue;
        objectKind.beforeDelete({ name });
        if (next) objectKind.beforeRename(name, next);
      }
    }),
  );

  function usersOfGroup(entity: string, id: string): string[] {
    if (entity !== 'groups') return [];
    return kinds.flatMap(({ source }) =>
      source
        .list(listQuery({ all: true }))
        .items.filter(({ groups, permissions }) => [groups, permissions].flat().includes(id))
        .map(({ name }) => `${source.entity.singular} "${name}"`),
    );
  }
  const { outsideUsers } = services.store.references;
  outsideUsers.add(usersOfGroup);
  context.onDispose(() => void outsideUsers.delete(usersOfGroup));

  context.onDispose(() => threads.workers.stopSpares());
  if (services.listening)
    watchCustomFolder(context, root, sync, (path) => apis.folder.nameAt(path) && threads.workers.startSpares());
  addLinkRoutes(context, objectKind);
  addTaskRoutes(context, taskKind, runs);
  addTemplateRoute(
    context,
    kinds.map(({ source }) => source),
    files,
  );
  addPageRoutes(context, pageKind);
  addStatusRoute(context, kinds);

  return {
    objects: objects.source,
    objectKind: objectKind as Pick<Objects, 'entityFor' | 'running'>,
    apis: apis.source,
    pages: pages.source,
    tasks: tasks.source,
    runTask: taskKind.run.bind(taskKind),
  };
}
