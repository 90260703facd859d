import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import { menuItemPath } from '@shared/accounts/menu';
import type { MenuItem, Workspace } from '@shared/entities/workspace';
import { notificationsOf, POLL_MS, useApi, useAuthStatus } from '../api/queries';
import { tabsBeside } from './tab-groups';
import { useOpenScreens } from './use-screens';

interface MenuState {
  workspace?: string;
  collapsedSections: string[];
}

export const useMenuState = create<MenuState>()(
  persist((): MenuState => ({ collapsedSections: [] }), { name: 'wirebench.menu' }),
);

/** The item if the user may open it, or else one for the first of its tabs that they may, unless the menu has that. */
function openItem(item: MenuItem, { menu }: Workspace, mayOpen: (address: string) => boolean): MenuItem[] {
  if (mayOpen(menuItemPath(item))) return [item];
  const places = Object.values(menu).flat().map(menuItemPath);
  const tabs = tabsBeside(menuItemPath(item)).filter(({ path }) => mayOpen(path));
  if (!tabs[0] || tabs.some(({ path }) => places.includes(path))) return [];
  return [{ ...item, name: tabs[0].label, type: 'link', path: tabs[0].path }];
}

/** The workspaces of the user's group, and the one in use. A group that names none gets them all. */
export function useWorkspace() {
  const user = useAuthStatus().data?.user ?? undefined;
  const names = user?.workspaces ?? [];
  const query = useApi(user?.admin ? 'GET workspaces' : 'GET menus', {
    query: user?.admin ? { all: true, orderBy: 'name' } : undefined,
    enabled: user !== undefined,
    refetchInterval: user?.admin ? undefined : POLL_MS,
    live: notificationsOf('workspaces'),
    staleTime: 2000,
  });
  const chosen = useMenuState((state) => state.workspace);
  const { mayOpen } = useOpenScreens();
  const own = query.data?.items.filter(({ id }) => names.length === 0 || names.includes(id)) ?? [];
  const available = user?.admin
    ? own
    : own.flatMap((workspace) => {
        const sections = Object.entries(workspace.menu)
          .map(([section, items]) => [section, items.flatMap((item) => openItem(item, workspace, mayOpen))] as const)
          .filter(([, items]) => items.length > 0);
        return sections.length > 0 ? { ...workspace, menu: Object.fromEntries(sections) } : [];
      });
  const current =
    available.find(({ id }) => id === chosen) ?? available.find((workspace) => workspace.default) ?? available[0];
  return { available, current, isPending: query.isPending };
}
