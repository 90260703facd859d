import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { PAGES_SECTION } from '@shared/accounts/menu';
import type { Workspace } from '@shared/entities/workspace';
import { digestOf } from '../../auth/auth';
import type { FeatureContext } from '../../feature';
import { unlessDiskFull } from '../../store/disk-space';
import { SYSTEM } from '../../store/record-source';

const STARTER = 'workbench';

/** Digests of the starter menus of earlier versions. A menu that differs from them in anything is its user's own. */
const EARLIER_MENUS = ['aXXUaEOnBP5Ei40NkXgF7nvela-cl9j5h2IkiownaS0', 'YKQ1IejS6ZQxC68hXsS3BciEyxslHRUgkzqh_M3AMKA'];

/** Gives today's starter menu to a workspace that still has an earlier one, and to any other on request. */
export async function startStarterMenu(context: FeatureContext): Promise<void> {
  const { paths, auth } = context.services;
  const { workspaces } = auth.directory;

  async function starterMenu() {
    const file = join(paths.starterRecords, 'workspaces', `${STARTER}.json`);
    return (JSON.parse(await readFile(file, 'utf8')) as Workspace).menu;
  }

  context.route('POST workspaces/:id/starter-menu', async ({ param, actor }) => {
    const id = param('id');
    const { [PAGES_SECTION]: _, ...screens } = await starterMenu();
    const pages = Object.entries(workspaces.require(id).menu).flatMap(([section, items]) =>
      items.filter(({ type }) => section === PAGES_SECTION || type === 'link'),
    );
    return workspaces.update(id, { menu: pages.length > 0 ? { ...screens, [PAGES_SECTION]: pages } : screens }, actor);
  });

  const { menu = {} } = workspaces.get(STARTER) ?? {};
  if (EARLIER_MENUS.includes(digestOf(JSON.stringify(menu))))
    await unlessDiskFull(workspaces.update(STARTER, { menu: await starterMenu() }, SYSTEM));
}
