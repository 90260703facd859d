import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import { notificationsOf, POLL_MS, useApi, useAuthStatus } from '../api/queries';

interface MenuState {
  workspace?: string;
  collapsedSections: string[];
}

export const useMenuState = create<MenuState>()(
  persist((): MenuState => ({ collapsedSections: [] }), { name: 'wirebench.menu' }),
);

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
  const available = query.data?.items.filter(({ id }) => names.length === 0 || names.includes(id)) ?? [];
  const current =
    available.find(({ id }) => id === chosen) ?? available.find((workspace) => workspace.default) ?? available[0];
  return { available, current, isPending: query.isPending };
}
