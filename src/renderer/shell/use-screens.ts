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

/** The screens that the user may open, and whether an address is among them. */
export function useOpenScreens() {
  const permits = usePermits();
  const all = useContributions('screens');
  const routes = all.map(({ path, access }) => ({ path: `/admin/${path}`, handle: access }));
  return {
    screens: all.filter(({ access }) => permits(access)),
    mayOpen: (address: string) =>
      permits(matchRoutes(routes, address)?.[0]?.route.handle ?? (address.startsWith('/admin/') ? 'admin' : 'user')),
  };
}
