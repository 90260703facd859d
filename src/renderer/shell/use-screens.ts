import { matchRoutes } from 'react-router';
import { usePermits } from '../api/use-can';
import { useContributions } from '../ui-feature';

/** The parts of the shell that are for this user. Each keeps its key when another comes or goes. */
export function useShellParts(kind: 'overlays' | 'topBarItems' | 'sidePanels') {
  const permits = usePermits();
  return useContributions(kind).flatMap((part, at) => {
    const { component: Part, access } = 'component' in part ? part : { component: part, access: undefined };
    return permits(access) ? { Part, key: `${kind} ${at}` } : [];
  });
}

export const addressOf = (screenPath: string) => `/admin/${screenPath.replace(/\/\*$/, '')}`;

/** The screens that the user may open, and whether an address is among them. */
export function useOpenScreens() {
  const permits = usePermits();
  const all = useContributions('screens');
  const routes = all.map(({ path, access }) => ({ path: `/admin/${path}`, handle: access, id: addressOf(path) }));
  const routeAt = (address: string) => matchRoutes(routes, address)?.[0]?.route;
  return {
    screens: all.filter(({ access }) => permits(access)),
    /** The address as the screen spells it. */
    screenAt: (address: string) => routeAt(address)?.id,
    mayOpen: (address: string) =>
      permits(routeAt(address)?.handle ?? (address.startsWith('/admin/') ? 'admin' : 'user')),
  };
}
