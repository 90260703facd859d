import type { MenuItem, Workspace } from '@shared/entities/workspace';
import { routeShape } from '@shared/low-code/page-routes';
import { menuItemPath, PAGES_SECTION } from '@shared/accounts/menu';
import type { Directory } from '../../../auth/directory';
import type { Services } from '../../../feature';
import { SYSTEM, type Actor } from '../../../store/record-source';
import type { Table } from '../../../store/table';

/** The links that left with a page, by the shape of its route. */
interface HeldLinks {
  id: string;
  links: { workspace: string; section: string; at: number; item: MenuItem }[];
}

/** Where a page last ran, by its name. It is stored, so that its links are found whenever its file goes. */
interface LastRoute {
  id: string;
  route: string;
}

const leadsTo = (route: string, item: MenuItem) =>
  item.type !== 'create' && routeShape(menuItemPath(item)) === routeShape(route);

/** The items of workspaces' menus that lead to pages. */
export class MenuLinks {
  private constructor(
    private readonly workspaces: Directory['workspaces'],
    private readonly held: Table<HeldLinks>,
    readonly lastRoutes: Table<LastRoute>,
  ) {}

  static async open({ auth, store }: Services): Promise<MenuLinks> {
    const held = await store.table<HeldLinks>('pages.links');
    return new MenuLinks(auth.directory.workspaces, held, await store.table<LastRoute>('pages.routes'));
  }

  workspacesWith(route: string): Workspace[] {
    return this.workspaces.all().filter(({ menu }) =>
      Object.values(menu)
        .flat()
        .some((item) => leadsTo(route, item)),
    );
  }

  async add(workspace: string, item: MenuItem, actor: Actor, section = PAGES_SECTION, at = Infinity): Promise<void> {
    const { menu } = this.workspaces.require(workspace);
    const items = Object.hasOwn(menu, section) ? menu[section]! : [];
    await this.workspaces.update(workspace, { menu: { ...menu, [section]: items.toSpliced(at, 0, item) } }, actor);
  }

  /** Replaces each link to the route by what `edit` gives, in all workspaces or `only` one. */
  async edit(route: string, actor: Actor, edit: (item: MenuItem) => MenuItem[], only?: string): Promise<void> {
    for (const { id, menu } of this.workspacesWith(route)) {
      if (only !== undefined && id !== only) continue;
      const sections = Object.entries(menu)
        .map(
          ([section, items]) =>
            [section, items.flatMap((item) => (leadsTo(route, item) ? edit(item) : [item]))] as const,
        )
        .filter(([section, items]) => section !== PAGES_SECTION || items.length > 0);
      await this.workspaces.update(id, { menu: Object.fromEntries(sections) }, actor);
    }
  }

  /** Takes the links to a page that is gone out of the menus, and remembers their places. */
  async withdraw(route: string): Promise<void> {
    const links = this.workspacesWith(route).flatMap(({ id: workspace, menu }) =>
      Object.entries(menu).flatMap(([section, items]) =>
        items.flatMap((item, at) => (leadsTo(route, item) ? [{ workspace, section, at, item }] : [])),
      ),
    );
    if (links.length === 0) return;
    await this.held.commit(() => ({ put: [{ id: routeShape(route), links }] }));
    await this.edit(route, SYSTEM, () => []);
  }

  /** Puts them back, now that a page is at the route again. */
  async bringBack(route: string): Promise<void> {
    const held = this.held.get(routeShape(route));
    if (!held) return;
    const linked = this.workspacesWith(route).map(({ id }) => id);
    for (const { workspace, section, at, item } of held.links)
      if (this.workspaces.get(workspace) && !linked.includes(workspace))
        await this.add(workspace, item, SYSTEM, section, at);
    await this.held.commit(() => ({ drop: [held.id] }));
  }
}
