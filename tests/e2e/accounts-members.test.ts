import { expect, onTestFinished, test } from 'vitest';
import { accessibilityProblems, openPage, screenshot } from '../support/browser';
import { memberOf } from '../support/core';
import { addDevice, deviceClient } from '../support/mqtt';
import { userIn } from '../support/roles';
import { sharedPage } from '../support/shared-page';

const { app, button, inspect } = sharedPage();

async function openAs({ token }, path) {
  const page = await openPage(app.browser, app.core.url, token);
  onTestFinished(async () => {
    await page.context().close();
    expect(page.problems).toEqual([]);
  });
  await page.goto(path);
  return page;
}

test("a group that is no admin gets its menu and its page under /admin, once the page's API is open to it", async () => {
  const { api } = app;
  const member = await memberOf(app.core, 'crew');
  await api.post('groups/crew', { workspaces: ['workbench'] });
  await api.post('pages/visit', { permissions: ['crew'] });
  await api.post('/api/v1/visit', { bin: 'yard' });
  await app.page.goto('/admin/pages');
  const warning = app.page.getByText('closed to the group "crew"');
  await warning.waitFor();
  await inspect('members-warning');
  await api.post('apis/visit', { access: 'user' });
  await warning.waitFor({ state: 'detached' });

  const page = await openAs(member, '/admin');
  const links = page.getByRole('navigation', { name: 'Main menu' }).getByRole('link');
  await expect.poll(() => links.allInnerTexts()).toEqual(['Visits']);
  await screenshot(page, 'members-home');
  await links.click();
  await page.getByRole('cell', { name: 'yard', exact: true }).waitFor();
  await screenshot(page, 'members-page');
  expect(await accessibilityProblems(page)).toEqual([]);
  await page.goto('/admin/users');
  await page.getByText('This area is for admins').waitFor();
  await button('Account', page).click();
  await page.getByRole('menuitem', { name: 'Sign out' }).click();
  await page.getByRole('heading', { name: 'Sign in' }).waitFor();
});

test('an open page loses its rows when its API is closed, and closes when its user is removed', async () => {
  const { api } = app;
  const member = await memberOf(app.core, 'guests');
  await api.post('/api/v1/visit', { bin: 'quay' });
  await api.post('apis/visit', { access: 'user' });
  await api.post('pages', { name: 'rounds', template: 'admin', object: 'visit', route: '/rounds', protected: true });
  const page = await openAs(member, '/rounds');
  const row = page.getByRole('cell', { name: 'quay', exact: true });
  await row.waitFor();
  await button('Account', page).waitFor();
  await api.post('apis/visit', { access: 'admin' });
  await row.waitFor({ state: 'detached' });
  await api.post('apis/visit', { access: 'user' });
  await row.waitFor();
  await api.get(`accounts/${member.credentials.username}/delete`);
  await page.getByRole('heading', { name: 'Sign in' }).waitFor();
});

test('a viewer is offered nothing that changes, until an admin ticks permissions; a hidden password then survives an edit', async () => {
  const { api, core } = app;
  await api.post('sites', { name: 'farm', wifi: [{ ssid: 'barn', password: 'barn-secret' }] });
  const page = await openAs(await userIn(core, 'viewer'), '/admin');
  page.on('response', (response) => response.status() === 403 && page.problems.push(response.url()));
  const links = page.getByRole('navigation', { name: 'Main menu' }).getByRole('link');
  await expect
    .poll(() => links.allInnerTexts())
    .toEqual(['Overview', 'Devices', 'Rollouts', 'Alerts', 'Work orders', 'Resources']);
  await page.getByRole('link', { name: /^demo/ }).click();
  await page.getByText('Whether it is on').waitFor();
  expect(await page.getByRole('tab').allInnerTexts()).not.toContain('YAML');
  expect(await page.getByRole('switch').or(button('Upload', page)).count()).toBe(0);

  await app.page.goto('/admin/groups?item=viewer');
  for (const name of ['Control devices', 'Add and edit sites'])
    await app.page.getByRole('checkbox', { name }).press('Space');
  await inspect('members-permissions');
  await button('Save').click();
  await page.getByRole('switch').waitFor();

  await page.goto('/admin/fleet/sites?item=farm');
  await button('Add to Wi-Fi networks', page).click();
  await page.getByLabel('SSID').last().pressSequentially('shed');
  await page.keyboard.press('Tab');
  await page.keyboard.type('shed-secret');
  await screenshot(page, 'members-hidden-password');
  await page.keyboard.press('Enter');
  await page.getByText('Site updated').waitFor();
  expect((await api.get('sites/farm')).data.wifi.map(({ password }) => password)).toEqual([
    'barn-secret',
    'shed-secret',
  ]);
});

test('a technician simulates a device, and looks up an alert that has cleared', async () => {
  const board = await addDevice(app.core, 'gate').then(() => deviceClient(app.core, 'gate'));
  await board.publishAsync('gate/keepalive', '{"battery": 3}');
  const page = await openAs(await userIn(app.core, 'technician'), '/admin/fleet');
  page.on('response', (response) => response.status() === 403 && page.problems.push(response.url()));
  await page.getByText('Battery fell to 3%').waitFor();
  await board.publishAsync('gate/keepalive', '{"battery": 90}');
  await button('Past alerts', page).press('Enter');
  await page.getByText(/cleared/).waitFor();
  await screenshot(page, 'members-past-alerts');

  await page.getByRole('link', { name: /^demo/ }).click();
  await button('Simulate', page).click();
  await page.getByText('Online', { exact: true }).waitFor();
  await screenshot(page, 'members-simulation');
});
