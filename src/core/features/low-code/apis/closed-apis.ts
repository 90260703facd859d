import { permissionsOf, permits, type Audience } from '@shared/accounts/permissions';
import type { Services } from '../../../feature';

/** In compiled code: the object of an `ObjectScreen` or of `useRecords`, or the fixed start of an address. */
const CALLED = /(?:\bobject:|\buseRecords\)?\()\s*["'`]([\w-]+)["'`]|["'`](\/(?:admin)?api\/[\w./~-]+)/g;

/** The same with a variable in the name's place. */
const COMPUTED = /\bobject(?::\s*[^\s"'`]|\s*[,}])|\buseRecords\)?\(\s*[^\s"'`]|\/api\/v1\/?(?:\$\{|["'`])/;
const WORD = /["'`]\/?([\w-]+)["'`]/g;

/** A computed name most often comes from elsewhere in the code, so then any text that could be one is taken for one. */
function pathsIn(code: string): Set<string> {
  const called = [...code.matchAll(CALLED)].map(([, object, address]) => address ?? `/api/v1/${object}`);
  const words = COMPUTED.test(code) ? [...code.matchAll(WORD)] : [];
  return new Set([...called, ...words.map(([, word]) => `/api/v1/${word}`)]);
}

/** Says so if a page calls an API that refuses some of those who may open the page. */
export function closedApiWarning({ auth, router }: Services, code: string, access: Audience): string | undefined {
  const members = auth.directory.groups
    .all()
    .flatMap((group) => (group.admin ? [] : [{ type: group.id, admin: false, permissions: permissionsOf(group) }]));
  for (const path of pathsIn(code)) {
    const route = (router.find('GET', path) ?? router.find('POST', path))?.route;
    if (!route) continue;
    const refused = [undefined, ...members]
      .filter((user) => permits(access, user) && !permits(route.access, user))
      .map((user) => (user ? `the group "${user.type}"` : 'visitors who are not signed in'));
    if (refused.length === 0) continue;
    return `It uses ${path}, which is closed to ${refused.join(' and ')}. They can open the page, but get an error in place of its data. Under APIs, change who that is open to.`;
  }
  return undefined;
}
