export const MENU_ICONS = [
  'activity',
  'api',
  'archive',
  'bell',
  'bolt',
  'book',
  'box',
  'briefcase',
  'broadcast',
  'chart',
  'checklist',
  'circuit',
  'code',
  'cpu',
  'dashboard',
  'database',
  'devices',
  'file',
  'folder',
  'group',
  'history',
  'home',
  'layout',
  'link',
  'message',
  'package',
  'pin',
  'plug',
  'plus',
  'point',
  'rocket',
  'settings',
  'stack',
  'terminal',
  'tool',
  'trash',
  'users',
] as const;

export type MenuIconName = (typeof MENU_ICONS)[number];

/** The section that links to new pages go into. */
export const PAGES_SECTION = 'My pages';

/** Where a menu item leads: `/admin/{type}/{path}`, or for a `link` any page of this app. */
export function menuItemPath({ type, path }: { type: string; path: string }): string {
  const joined = type === 'link' ? `/${path}` : `/admin/${type}/${path}`;
  return joined.replace(/[/\\]+/g, '/').replace(/(.)\/$/, '$1');
}
