import type { Access } from '@shared/entities/entity';
import { permits } from '../../auth/auth';
import type { Services } from '../../feature';

/** In compiled code: the object of an `ObjectScreen` or of `useRecords`, or the fixed start of an address. */
const CALLED = /(?:\bobject:|\buseRecords\)?\()\s*["'`]([\w-]+)["'`]|["'`](\/(?:admin)?api\/[\w./~-]+)/g;

/** Says so if a page calls an API that refuses some of those who may open the page. Only written-out names are seen. */
export function closedApiWarning({ auth, router }: Services, code: string, access: Access): string | undefined {
  const members = auth.directory.groups
    .all()
    .flatMap(({ id, admin }) => (admin ? [] : [{ id, username: '', type: id, admin: false, workspaces: [] }]));
  for (const [, object, address] of code.matchAll(CALLED)) {
    const path = address ?? `/api/v1/${object}`;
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
