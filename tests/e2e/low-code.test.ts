import { execFile } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { openPage } from '../support/browser';
import { peer } from '../support/peers';
import { sharedPage } from '../support/shared-page';

const { app, button, dialog, shown, rowAction, choose, inspect } = sharedPage();
const custom = (path) => join(app.core.dataFolder, 'files/custom', path);

async function addKey(name, type, within = app.page) {
  await button('Add field', within).last().click();
  await app.page.getByLabel('Key name').fill(name);
  await app.page.keyboard.press('Enter');
  await app.page.getByLabel(`Type of ${name}`, { exact: true }).selectOption(type);
}

test('keys of every type are made in the form, drive the generated form, and a change names the misfits', async () => {
  const { page, api } = app;
  await page.goto('/admin/objects');
  await button('Add object').click();
  await page.getByLabel('Name').fill('pump');
  await addKey('serial', 'string');
  await button('Modifiers of serial').click();
  await page.getByLabel('id', { exact: true }).check();
  await button('Modifiers of serial').click();
  await addKey('speed', 'number');
  await button('Modifiers of speed').click();
  await page.getByLabel('Min').fill('0');
  await page.getByLabel('Max').fill('10');
  await page.getByLabel('Default').fill('4');
  await addKey('on', 'boolean');
  await addKey('size', 'union');
  await button('Create').click();
  await page.getByRole('group', { name: 'size' }).getByText('A union needs at least one option').waitFor();
  await page.getByRole('combobox', { name: 'Options of size' }).pressSequentially('small,large,');
  await addKey('parts', 'array');
  await addKey('notes', 'record');
  await addKey('place', 'object');
  await addKey('room', 'string', page.getByRole('group', { name: 'place' }));
  await inspect('objects-add');
  await button('Create').click();
  await shown('Object created');
  expect(readFileSync(custom('objects/pump.ts'), 'utf8')).toContain(
    "speed: { type: 'number', min: 0, max: 10, default: 4 }",
  );

  await api.post('apis', { name: 'pump', object: 'pump' });
  await api.post('pages', { name: 'pumps', template: 'admin', object: 'pump' });
  await page.goto('/admin/pumps');
  await button('Add pump').click();
  await page.getByLabel('Serial').fill('p1');
  await page.getByRole('slider').press('ArrowRight');
  await page.getByRole('switch').click();
  await choose('Size', 'large');
  await button('Add to Parts').click();
  await page.getByLabel('Parts 1', { exact: true }).fill('seal');
  await button('Add field').click();
  await dialog('Add field').getByRole('textbox').fill('colour');
  await page.keyboard.press('Enter');
  await page.getByRole('textbox', { name: 'colour' }).fill('red');
  await page.getByLabel('Room').fill('cellar');
  await inspect('objects-record');
  await button('Create').click();
  await shown('Pump created');
  const stored = (await api.get('/api/v1/pump/p1')).data;
  expect(stored).toMatchObject({
    on: true,
    size: 'large',
    parts: ['seal'],
    notes: { colour: 'red' },
    place: { room: 'cellar' },
  });
  expect(stored.speed).toBeGreaterThan(4);

  await page.goto('/admin/objects?item=pumpModel');
  await addKey('owner', 'string');
  await button('Save').click();
  await page.getByText('1 stored record of pump no longer fits its keys').waitFor();
  await button('Actions for pump').click();
  expect(await page.getByRole('menuitem', { name: 'Delete' }).isDisabled()).toBe(true);
  await inspect('objects');
  await page.getByRole('menuitem', { name: 'Edit Object file' }).click();
  await page.locator('.monaco-editor').getByText('owner').waitFor();
});

test('the curl lines of "View API details" work with a token, until it is revoked', async () => {
  const { page } = app;
  await page.goto('/admin/tokens');
  await button('Add API token').click();
  await page.getByLabel('Name').fill('script');
  await choose('Group', 'admin');
  await button('Create').click();
  const TOKEN = await page.getByTestId('token').innerText();
  await inspect('tokens');

  await page.goto('/admin/apis');
  await rowAction('visit', 'View API details');
  await page.locator('pre').first().waitFor();
  await inspect('apis-details');
  const lines = await page.locator('pre').allInnerTexts();
  peer('curl');
  const shell = async (line, ID) =>
    JSON.parse((await promisify(execFile)('sh', ['-c', line], { env: { PATH: process.env.PATH, TOKEN, ID } })).stdout);
  const create = lines.find((line) => line.includes('/visit" ') && line.includes(' -d '));
  expect(lines).toHaveLength(6);
  for (const line of lines) expect(await shell(line, (await shell(create)).data.id), line).not.toHaveProperty('error');

  await page.goto('/admin/tokens');
  await rowAction('script', 'Delete');
  await button('Delete').click();
  await shown('Deleted script');
  expect(await shell(lines[0])).toMatchObject({ code: 'unauthenticated' });
});

test('a task asks for its parameters, shows its log and result, and an endless one is cancelled', async () => {
  const { page } = app;
  writeFileSync(
    custom('tasks/count.ts'),
    `import { defineTask, log } from 'wirebench';
    export default defineTask({ params: { to: { type: 'number' } }, run({ params }) {
      log.info('counting to', params.to);
      while (params.to === 0);
      return { reached: params.to };
    } });`,
  );
  await page.goto('/admin/tasks');
  const run = page.getByRole('group', { name: 'Run' });
  async function start(to) {
    await rowAction('count', 'Run task');
    await page.getByRole('textbox', { name: 'To' }).fill(to);
    await button('Run').click();
    await run.getByText(`counting to ${to}`).waitFor();
  }
  await start('3');
  await run.getByText('reached').waitFor();
  await button('Close').click();
  await start('0');
  await page.getByRole('cell', { name: 'running' }).waitFor();
  await inspect('tasks-run');
  await button('Cancel the run').click();
  await run.getByText('cancelled', { exact: true }).waitFor();
  await button('Close').click();
  await expect.poll(() => page.getByRole('row', { name: /count/ }).innerText()).toMatch(/\b2\s+idle/);
  await page.getByRole('cell', { name: 'count', exact: true }).click();
  await page.getByLabel('Schedule').fill('every day');
  await button('Save').click();
  await page
    .getByRole('alert')
    .getByText(/schedule/i)
    .waitFor();
  await inspect('tasks-form');
  await page.getByLabel('Schedule').fill('0 7 * * 1');
  await button('Save').click();
  await page.getByRole('cell', { name: '0 7 * * 1' }).waitFor();
  await page.getByText('count: Its schedule cannot start it').waitFor();

  await app.api.post('tasks/count', { timeLimit: 0.1 });
  await app.api.post('tasks/count/run', { to: 0 });
  await page.getByRole('cell', { name: /^failed.*did not finish/ }).waitFor();
  await page.getByRole('searchbox').pressSequentially('Status:failed');
  await page.getByRole('cell', { name: 'visit', exact: true }).waitFor({ state: 'detached' });
  await page.getByRole('cell', { name: 'count', exact: true }).waitFor();
  await inspect('tasks-failed');
});

test("the menu's create item makes a page, which reloads as its file changes and survives its own errors", async () => {
  const { page } = app;
  await page.goto('/admin/users');
  await button('New page').click();
  await page.getByLabel('Name').fill('board');
  await page.getByLabel('Route').fill('/admin/visits');
  await button('Create').click();
  await shown('Error: The route /admin/visits belongs to the page "visit". Choose another.');
  await inspect('pages-create');
  await page.getByLabel('Route').fill('/board');
  await button('Create').click();
  await page.getByRole('link', { name: 'Open board' }).waitFor();
  await inspect('pages');
  await page.getByRole('link', { name: 'Open board' }).click();
  await button('Clicks: 0').click();
  await button('Clicks: 1').waitFor();

  const edit = (body) =>
    writeFileSync(
      custom('pages/board.tsx'),
      `import { definePage, useLastMessage, useRecords, useUser } from 'wirebench/ui';
      export default definePage({ route: '/board', component() { ${body} } });`,
    );
  edit('throw new Error("no pumps today");');
  await shown('no pumps today');
  edit(
    `return <p>{useUser()?.type} sees {useRecords('visit', { search: 'bin:gate' }).data?.total} at {String(useLastMessage('site/+')?.value)}</p>;`,
  );
  await shown('admin sees 0 at undefined');
  await app.api.post('/api/v1/visit', { bin: 'gate' });
  await app.core.services.broker.bus.publish('site/level', '42', { retain: true });
  await shown('admin sees 1 at 42');
});

test('a protected page sends a stranger to sign in, refuses other groups, and serves its own group', async () => {
  const { api, browser, core } = app;
  const technician = { username: 'tech@example.com', password: 'a long password' };
  await api.post('groups', { name: 'field' });
  await api.post('accounts', { ...technician, type: 'user' });
  await api.post('apis/visit', { access: 'groups', groups: ['field'] });
  await api.post('pages', {
    name: 'rounds',
    template: 'admin',
    object: 'visit',
    route: '/rounds',
    permissions: ['field'],
  });
  const page = await openPage(browser, core.url);
  onTestFinished(() => page.context().close());
  const sockets = [];
  page.on('websocket', (socket) => sockets.push(socket.url()));

  await page.goto('/rounds');
  await page.getByLabel('Email').fill(technician.username);
  await page.getByLabel('Password', { exact: true }).fill(technician.password);
  await page.keyboard.press('Enter');
  await page.getByText('This page is not open to your group').waitFor();
  await api.post(`accounts/${technician.username}`, { type: 'field' });
  await page.reload();
  await page.getByPlaceholder('Search in visits').waitFor();
  await api.post('/api/v1/visit', { bin: 'yard' });
  await page.getByRole('cell', { name: 'yard', exact: true }).waitFor();
  await page.getByLabel('Select all').check();
  await button('Delete', page).click();
  await button('Delete', page.getByRole('dialog')).click();
  await page.getByText('No visits yet').waitFor();
  expect([...sockets, ...page.problems]).toEqual([]);
});
