import type { Audience } from '../accounts/permissions';

/** The first part of each address that the app keeps for itself. */
const BUILT_IN = ['', '404', 'adminapi', 'api', 'assets', 'login', 'password', 'setup'];

/** The same under `/admin/`. A user's page may have any other, so new screens go below one of these. */
const BUILT_IN_SCREENS = [
  '',
  'apis',
  'background-jobs',
  'bench',
  'broker',
  'databases',
  'device-test',
  'deviceboards',
  'devicecores',
  'devicedefinitions',
  'devices',
  'devicesdks',
  'events',
  'files',
  'firmware',
  'flashes',
  'fleet',
  'groups',
  'kits',
  'messages',
  'monitor',
  'objects',
  'pages',
  'resources',
  'settings',
  'start',
  'tasks',
  'tokens',
  'trash',
  'users',
  'workspaces',
];

const partsOf = (route: string) => route.split('/').filter(Boolean);

export const isAdminRoute = (route: string) => partsOf(route)[0]?.toLowerCase() === 'admin';

/** Who may open a page. Under `/admin/` only named groups join the admins. */
export function pageAccess(page: { route?: string; protected?: boolean; permissions?: string[] }): Audience {
  if (page.permissions?.length) return { groups: page.permissions };
  if (isAdminRoute(page.route ?? '')) return 'admin';
  return page.protected ? 'user' : 'public';
}

export function isBuiltInRoute(route: string): boolean {
  const [first = '', second = ''] = partsOf(route.toLowerCase());
  return first === 'admin'
    ? second.startsWith(':') || BUILT_IN_SCREENS.includes(second)
    : first.startsWith(':') || BUILT_IN.includes(first);
}

/** Equal for two routes that would answer the same addresses. */
export const routeShape = (route: string) =>
  partsOf(route.toLowerCase())
    .map((part) => (part.startsWith(':') ? ':' : part))
    .join('/');

/** The values of the route's `:name` parts, still encoded, if the address is the route's. */
export function matchRoute(route: string, address: string): Record<string, string> | undefined {
  const [wanted, given] = [partsOf(route), partsOf(address)];
  if (wanted.length !== given.length) return undefined;
  if (wanted.some((part, at) => !part.startsWith(':') && part.toLowerCase() !== given[at]!.toLowerCase()))
    return undefined;
  return Object.fromEntries(wanted.flatMap((part, at) => (part.startsWith(':') ? [[part.slice(1), given[at]!]] : [])));
}
