import { menuItemPath } from '@shared/accounts/menu';
import { tabsBeside } from '../../src/renderer/shell/tab-groups';

/** The address of every screen that the starter menu leads to, itself or by a tab. */
export async function starterScreens(api) {
  const { menu } = (await api.get('workspaces/workbench')).data;
  const items = Object.values(menu).flatMap((section) => section.filter(({ type }) => type !== 'create'));
  const paths = items.map(menuItemPath).flatMap((item) => [item, ...tabsBeside(item).map(({ path }) => path)]);
  return [...new Set(paths)];
}

/** Clicks an item of the menu, and then one of its tabs. */
export async function chooseInMenu(page, item, tab) {
  const choose = (within, name) =>
    page.getByRole('navigation', { name: within }).getByRole('link', { name, exact: true }).click();
  await choose('Main menu', item);
  if (tab) await choose('Related screens', tab);
}
