import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { accessibilityProblems, launchChromium, openPage, screenshot } from '../support/browser';
import { ADMIN, startTestCore } from '../support/core';
import { chooseInMenu, starterScreens } from '../support/menu';

let core, api, browser;
beforeAll(async () => {
  [core, browser] = await Promise.all([startTestCore(), launchChromium()]);
  ({ api } = core);
});
afterAll(() => Promise.all([browser.close(), core.close()]));

async function open(path, { token = api.token, ...options } = {}) {
  const page = await openPage(browser, core.url, token, options);
  onTestFinished(async () => {
    await page.context().close();
    expect(page.problems).toEqual([]);
  });
  await page.goto(path);
  return page;
}

const pathOf = (page) => new URL(page.url()).pathname;
const PHONE = { width: 390, height: 780 };

async function setScheme(page, colorScheme) {
  await page.emulateMedia({ colorScheme });
  await page.locator(`html[data-mantine-color-scheme=${colorScheme}]`).waitFor();
}

async function signInAs(page, { username, password }) {
  await page.getByLabel('Email').fill(username);
  await page.getByLabel('Password', { exact: true }).fill(password);
  await page.keyboard.press('Enter');
}

test('every screen of the starter menu opens, passes axe in light and dark, and fits a phone', async () => {
  const paths = await starterScreens(api);
  const page = await open('/404');
  const desk = page.viewportSize();
  const problems = [];
  for (const path of ['/', '/password', ...paths, '/admin/databases/groups', '/admin/settings?section=backups']) {
    const note = (found) => problems.push(...found.map((problem) => `${path}: ${problem}`));
    const shoot = (look) => screenshot(page, `${look}${path.replace(/\W+/g, '-')}`);
    // Within the running app: loading it afresh for each screen would take several times as long.
    await page.evaluate((address) => {
      document.querySelector('h1')?.setAttribute('data-left', '');
      history.pushState(null, '', address);
      dispatchEvent(new PopStateEvent('popstate'));
    }, path);
    await page.locator('h1:not([data-left])').first().waitFor();
    await page.locator('[aria-busy=true]').first().waitFor({ state: 'detached' });
    await shoot('light');
    note(await accessibilityProblems(page));
    await setScheme(page, 'dark');
    await shoot('dark');
    note(await accessibilityProblems(page, ['color-contrast']));
    await setScheme(page, 'light');
    await page.setViewportSize(PHONE);
    await shoot('phone');
    if (await page.evaluate(() => document.documentElement.scrollWidth > innerWidth)) note(['wider than the window']);
    await page.setViewportSize(desk);
  }
  expect(problems).toEqual([]);
});

test('the menu fits a small window and stands for its tabs, toasts leave it free, and Messages listens while away', async () => {
  // 720 pixels, less a title bar and a menu bar.
  const page = await open('/admin/messages', { viewport: { width: 1280, height: 660 } });
  const menu = page.getByRole('navigation', { name: 'Main menu' });
  const publish = (payload) => core.services.broker.bus.publish('yard/gate', payload);
  await expect.poll(() => publish('before').then(() => page.getByText('before', { exact: true }).count())).toBeTruthy();
  expect(await menu.evaluate(({ parentElement: side }) => side.scrollHeight - side.clientHeight)).toBe(0);

  await chooseInMenu(page, 'Devices', 'Sites');
  await page.getByRole('heading', { name: 'Sites', exact: true }).waitFor();
  expect(await menu.locator('[aria-current]').innerText()).toBe('Devices');
  await publish('meanwhile');
  await chooseInMenu(page, 'Users and access', 'Groups');
  await page.getByRole('cell', { name: 'viewer', exact: true }).click();
  await page.getByRole('button', { name: 'Save' }).click();
  const toast = await page.locator('.mantine-Notification-root').boundingBox();
  expect(toast.x).toBeGreaterThan((await menu.boundingBox()).width);

  await chooseInMenu(page, 'Messages');
  for (const payload of ['before', 'meanwhile']) await page.getByText(payload, { exact: true }).first().waitFor();
});

test('a stranger sees the home page and 404, and is sent to sign in and back for the rest', async () => {
  const page = await open('/no/such/page', { token: '' });
  await page.getByText('404 - Page Not Found.').waitFor();
  expect(await accessibilityProblems(page)).toEqual([]);
  await page.goto('/admin/groups?search=user');
  await signInAs(page, { ...ADMIN, password: 'a wrong one' });
  await page.getByText('The email or the password is wrong.').waitFor();
  await screenshot(page, 'sign-in');
  expect(await accessibilityProblems(page)).toEqual([]);
  await signInAs(page, ADMIN);
  await page.getByRole('heading', { name: 'Groups' }).waitFor();
  expect(await page.getByRole('searchbox').inputValue()).toBe('user');
  expect((await page.getByRole('banner').boundingBox()).height).toBe(55);
  await page.getByRole('button', { name: 'Account' }).click();
  await page.getByRole('menuitem', { name: 'Sign out' }).click();
  await page.getByRole('heading', { name: 'Sign in' }).waitFor();
});

test('a change of password keeps this page signed in, and a demotion closes it at once', async () => {
  const user = { username: 'second@example.com', password: 'first-password' };
  await api.post('accounts', { ...user, type: 'admin' });
  const page = await open('/admin/users', { token: '' });
  await signInAs(page, user);
  await page.getByRole('button', { name: 'Account' }).click();
  await page.getByRole('menuitem', { name: 'Change password' }).click();
  await page.getByLabel('Current password').fill(user.password);
  for (const label of ['New password', 'Repeat password']) await page.getByLabel(label).fill('second-password');
  await page.keyboard.press('Enter');
  await page.getByRole('heading', { name: 'Get started' }).waitFor();
  await api.post(`accounts/${user.username}`, { type: 'user' });
  await page.getByText('This area is for admins').waitFor();
});

test('the menu is edited as a workspace, and a second workspace brings the selector', async () => {
  await api.post('workspaces', { name: 'field', label: 'Field' });
  await api.post('groups/admin', { workspaces: ['workbench', 'field'] });
  onTestFinished(() => api.post('groups/admin', { workspaces: ['workbench'] }));
  const page = await open('/admin/workspaces?item=field');
  await page.getByRole('button', { name: 'Add field' }).click();
  await page.getByLabel('Section name').fill('Rounds');
  await page.keyboard.press('Enter');
  await page.getByRole('button', { name: 'Add to Rounds' }).click();
  const row = page.getByRole('group', { name: 'Rounds', exact: true });
  await row.getByLabel('Name').fill('Crews');
  await row.getByLabel('Type').fill('databases');
  await row.getByLabel('Path').fill('//groups');
  await screenshot(page, 'menu-editor');
  await page.getByRole('button', { name: 'Save' }).click();

  await page.getByLabel('Workspace', { exact: true }).selectOption('Field');
  const link = page.getByRole('link', { name: 'Crews' });
  await link.click();
  await expect.poll(() => link.getAttribute('aria-current')).toBe('page');
  expect(pathOf(page)).toBe('/admin/databases/groups');
  await page.getByRole('button', { name: 'Rounds' }).click();
  await link.waitFor({ state: 'detached' });
});

test('the palette reaches screens and records, and the theme is remembered', async () => {
  const page = await open('/admin/start');
  await page.getByRole('button', { name: 'Dark theme' }).click();
  await page.keyboard.press('Control+k');
  await page.getByLabel('Go to a screen or a record').fill('trash');
  await page.keyboard.press('Enter');
  await page.getByRole('heading', { name: 'Trash' }).waitFor();
  await page.getByRole('dialog').waitFor({ state: 'detached' });
  await page.keyboard.press('Control+k');
  await page.getByLabel('Go to a screen or a record').fill('demo');
  await page.getByRole('button', { name: 'demo', exact: true }).nth(1).waitFor();
  const firstList = page.getByRole('dialog').locator('[style*=spotlight-label]').first();
  await expect.poll(() => firstList.getAttribute('style')).toContain('Devices');
  await page.getByLabel('Go to a screen or a record').fill('admin@');
  await page.getByRole('button', { name: ADMIN.username }).waitFor();
  await screenshot(page, 'palette');
  expect(await accessibilityProblems(page)).toEqual([]);
  await page.keyboard.press('Enter');
  await page.getByRole('dialog', { name: 'Edit user' }).waitFor();
  await page.reload();
  await expect.poll(() => page.locator('html').getAttribute('data-mantine-color-scheme')).toBe('dark');
});

test('on a phone a floating button opens the menu in a dialog', async () => {
  const page = await open('/admin/users', { viewport: PHONE });
  await page.getByRole('button', { name: 'Open the menu' }).click();
  await page.getByRole('button', { name: 'Close' }).click();
  await page.getByRole('dialog').waitFor({ state: 'detached' });
  await page.getByRole('button', { name: 'Open the menu' }).click();
  await chooseInMenu(page, 'Users and access', 'Groups');
  await page.getByRole('heading', { name: 'Groups' }).waitFor();
});

test('settings are saved, and a backup is taken and restored', async () => {
  const page = await open('/admin/settings?section=events');
  const days = page.getByLabel('Days to keep events');
  await page.getByRole('tab', { name: 'Backups' }).click();
  await page.getByRole('button', { name: 'Back up now' }).click();
  await page.getByRole('button', { name: /^Restore .*manual/ }).waitFor();
  await page.getByRole('tab', { name: 'Event log' }).click();
  await days.fill('30');
  await page.keyboard.press('Enter');
  await page.getByText('Saved new settings for: Event log').waitFor();
  expect((await api.get('settings/events')).data.values.keepDays).toBe(30);

  await page.getByRole('tab', { name: 'Backups' }).click();
  await page.getByRole('button', { name: /^Restore .*manual/ }).click();
  await page.getByRole('button', { name: 'Restore', exact: true }).click();
  await page
    .getByRole('cell', { name: /^\S+before-restore/ })
    .first()
    .waitFor();
  await page.getByRole('tab', { name: 'Event log' }).click();
  expect(await days.inputValue()).toBe('365');
});
