import { readFileSync } from 'node:fs';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { SYSTEM } from '@core/store/record-source';
import { accessibilityProblems, launchChromium, openPage, screenshot } from '../support/browser';
import { startTestCore } from '../support/core';

let core, api, browser, page;
beforeAll(async () => {
  [core, browser] = await Promise.all([startTestCore(), launchChromium()]);
  ({ api } = core);
  const rows = Array.from({ length: 1200 }, (_, at) => ({
    name: `Sheet ${at + 1}`,
    type: 'pdf',
    url: `https://docs.example/${at}.pdf`,
    tags: ['bulk', at % 100 === 0 ? 'relay' : 'sensor'],
  }));
  await core.features.resources.resources.saveMany(rows, SYSTEM);
  page = await openPage(browser, core.url, api.token);
});
afterEach(() => expect(page.problems).toEqual([]));
afterAll(() => Promise.all([browser.close(), core.close()]));

const button = (name, within = page) => within.getByRole('button', { name, exact: true });
const shown = (text) => page.getByText(text, { exact: true }).first().waitFor();
const dialog = (name) => page.getByRole('dialog', { name });
const firstRow = () => page.locator('tbody tr[aria-rowindex]').first().innerText();
const total = () => page.getByTestId('total').innerText();
const query = () => Object.fromEntries(new URL(page.url()).searchParams);

test('search, order, paging and view live in the URL, and back and forward follow them', async () => {
  await page.goto('/admin/resources');
  await page.getByPlaceholder('Search in resources').fill('tags:bulk,relay');
  await expect.poll(total).toBe('12');
  await button('Name').click();
  await page.getByLabel('Items per page').selectOption('10');
  await button('Page 2').click();
  await expect.poll(firstRow).toContain('Sheet 1001');
  await button('Grid view').click();
  await page.getByRole('article', { name: 'Sheet 1101' }).waitFor();
  expect(query()).toEqual({
    search: 'tags:bulk,relay',
    orderBy: 'name',
    orderDirection: 'asc',
    itemsPerPage: '10',
    page: '1',
    view: 'grid',
  });
  await screenshot(page, 'grid');
  expect(await accessibilityProblems(page)).toEqual([]);
  await button('Raw view').click();
  await shown('"Sheet 1101"');
  await screenshot(page, 'raw');

  for (let step = 0; step < 6; step++) await page.goBack();
  await expect.poll(() => page.getByRole('searchbox').inputValue()).toBe('');
  await page.goForward();
  await expect.poll(total).toBe('12');
  expect(await page.getByRole('searchbox').inputValue()).toBe('tags:bulk,relay');
  expect(
    await page
      .getByLabel('Items per page')
      .locator('option')
      .evaluateAll((all) => all.map(({ value }) => +value)),
  ).toEqual([10, 15, 20, 25, 50, 100, 500, 1000]);
});

test('a page of 1,000 rows draws only what is near the view, down to its last row', async () => {
  await page.goto('/admin/resources?search=tags:bulk&itemsPerPage=1000&orderBy=name');
  await shown('Sheet 1');
  await page.locator('table').evaluate(({ parentElement }) => (parentElement.scrollTop = 1e6));
  await shown('Sheet 1000');
  expect(await page.locator('tbody tr').count()).toBeLessThan(60);
  await page.getByLabel('Select all').check();
  await shown('1,000 selected');
  await screenshot(page, 'selection');
});

test('a list follows changes made elsewhere', async () => {
  await page.goto('/admin/workspaces');
  await shown('Workbench');
  expect(await page.getByLabel('Workspace', { exact: true }).count()).toBe(0);
  await api.post('workspaces', { name: 'live', label: 'Before' });
  await shown('Before');
  await api.post('workspaces/live', { label: 'After' });
  await shown('After');
  await api.get('workspaces/live/delete');
  await expect.poll(total).toBe('1');
});

test('adding a user shows each error, then the toast', async () => {
  await page.goto('/admin/users');
  await button('Add user').click();
  const form = dialog('Add user');
  await form.getByLabel('Email').fill('not-an-email');
  await form.getByLabel(/^Password/).fill('short');
  await button('Create').click();
  await shown('Passwords do not match.');
  await form.getByLabel('Repeat password').fill('short');
  await button('Create').click();
  await shown('Must be a valid email address');
  await shown('Must have at least 6 characters');
  await screenshot(page, 'form-errors');
  expect(await accessibilityProblems(page)).toEqual([]);

  await form.getByLabel('Email').fill('admin@example.com');
  await form.getByLabel('Type').click();
  await page.getByRole('option', { name: 'user' }).click();
  for (const label of [/^Password/, 'Repeat password']) await form.getByLabel(label).fill('long enough');
  await button('Create').click();
  await shown('This id already exists');
  await form.getByLabel('Email').fill('tech@example.com');
  const sent = page.waitForRequest((request) => request.method() === 'POST');
  await button('Create').click();
  expect((await sent).postDataJSON()).toEqual({ username: 'tech@example.com', type: 'user', password: 'long enough' });
  await shown('User created');
  await page.getByRole('row', { name: /tech@example.com USER admin .* never/ }).waitFor();
});

test('leaving an edit asks first, and a save returns to the view', async () => {
  const { data } = await api.post('resources', {
    name: 'Pinout',
    type: 'youtube',
    url: 'https://youtu.be/abcdefghijk',
  });
  await page.goto(`/admin/resources?item=${data.id}`);
  await shown('This video is on youtu.be');
  await screenshot(page, 'resource');
  await button('Edit').click();
  await dialog('Edit resource').getByLabel('Description').fill('Changed');
  for (const leave of [() => button('View').click(), () => button('Close', dialog('Edit resource')).click()]) {
    await leave();
    await dialog('Are you sure you want to leave?').getByText('All unsaved changes will be lost').waitFor();
    await button('Keep editing').click();
    await dialog('Are you sure you want to leave?').waitFor({ state: 'hidden' });
  }
  await button('Save').click();
  await shown('Resource updated');
  await shown(`Saved new settings for: ${data.id}`);
  expect(await dialog('View resource').getByLabel('Description').inputValue()).toBe('Changed');

  await button('Edit').click();
  await page.getByLabel('Description').fill('Dropped');
  await page.keyboard.press('Escape');
  await button('Discard').click();
  await expect.poll(query).toEqual({});
  expect((await api.get(`resources/${data.id}`)).data.description).toBe('Changed');
});

test('the second of two editors is shown the conflict, and both texts survive', async () => {
  const { data } = await api.post('resources', { name: 'Shared', type: 'image', url: 'https://docs.example/a.png' });
  await page.goto(`/admin/resources?item=${data.id}`);
  await button('Edit').click();
  await page.getByLabel('Description').fill('My note');
  await api.post(`resources/${data.id}`, { name: 'Renamed', description: 'Their note' });
  await button('Save').click();
  await shown('Someone else changed this while you were editing');
  await shown('Their note');
  await screenshot(page, 'conflict');
  expect(await accessibilityProblems(page)).toEqual([]);
  await page.getByLabel('Both').check();
  await button('Save').click();
  await dialog('View resource').waitFor();
  expect((await api.get(`resources/${data.id}`)).data).toMatchObject({
    name: 'Renamed',
    description: 'Their note\nMy note',
  });
});

test('deleting asks, names what is in the way, and can be undone from the trash', async () => {
  for (const name of ['crew1', 'crew2']) await api.post('groups', { name });
  await page.goto('/admin/groups');
  const confirmDelete = () => button('Delete', dialog('Are you sure want to delete this item?')).click();
  await button('Actions for admin').click();
  await page.getByRole('menuitem', { name: 'Delete' }).click();
  await confirmDelete();
  await page.getByText('is used by user "admin@example.com"').waitFor();

  for (const name of ['crew1', 'crew2']) await page.getByLabel(`Select ${name}`).check();
  await button('Delete', page.getByRole('toolbar')).click();
  await confirmDelete();
  await expect.poll(total).toBe('4');
  await page.goto('/admin/trash');
  await button('Restore crew2').click();
  await shown('Restored crew2');
  expect([(await api.get('groups/crew1')).status, (await api.get('groups/crew2')).status]).toEqual([404, 200]);
  await api.get('groups/crew2/delete');
  await button('Restore crew2').waitFor();
  await page.getByLabel('Select all').check();
  await button('Restore', page.getByRole('toolbar', { name: 'Selection' })).click();
  await shown('No deleted records yet');
  expect([(await api.get('groups/crew1')).status, (await api.get('groups/crew2')).status]).toEqual([200, 200]);
});

test('an import is previewed with its errors by row, and an export is downloaded', async () => {
  await page.goto('/admin/resources?search=tags:imported');
  const choose = (text) =>
    page
      .locator('input[type=file]')
      .setInputFiles({ name: 'list.csv', mimeType: 'text/csv', buffer: Buffer.from(text) });
  const file = (type) =>
    `\ufeffMy list;;;\n\nNAME;Type;URL;Tags;Shelf\n=Évier;PDF;files/a.pdf;imported;3\nTwo;${type};files/b.txt;imported;4`;
  await button('More actions').click();
  await page.getByRole('menuitem', { name: 'Import' }).click();
  await choose(file('book'));
  await page.getByText(/Row 5: type/).waitFor();
  await page.getByText('are not stored: Shelf').waitFor();
  expect(await button('Import').isDisabled()).toBe(true);
  await screenshot(page, 'import');
  expect(await accessibilityProblems(page)).toEqual([]);
  await choose(file('text'));
  await shown('Ready: 2 to add, 0 to update.');
  await button('Import').click();
  await expect.poll(total).toBe('2');

  await button('More actions').click();
  await page.getByRole('menuitem', { name: 'Export' }).click();
  const [download] = await Promise.all([page.waitForEvent('download'), button('Download').click()]);
  expect(download.suggestedFilename()).toBe('resources.csv');
  expect(readFileSync(await download.path(), 'utf8')).toContain(",'=Évier,pdf,files/a.pdf,");
});

test('a database is a grid of entries that can be added, edited and deleted', async () => {
  await api.post('databases', { name: 'notes' });
  await page.goto('/admin/databases');
  await button('Actions for accounts').click();
  expect(await page.getByRole('menuitem', { name: 'Delete' }).isDisabled()).toBe(true);
  await page.keyboard.press('Escape');
  await page.getByRole('cell', { name: 'notes', exact: true }).click();
  await button('Add entry').click();
  await page.getByLabel('Key').fill('site');
  await page.keyboard.press('Enter');
  await page.getByLabel('Value of site').fill('{"bins": 4');
  await button('Save').click();
  await page.getByText('This is not valid JSON').waitFor();
  await page.getByLabel('Value of site').fill('{"bins": 4}');
  await button('Save').click();
  await shown('Saved new settings for: site');
  expect((await api.get('databases/notes')).data.entries).toEqual([{ key: 'site', value: { bins: 4 } }]);
  await button('Delete site').click();
  await button('Delete').click();
  await shown('No entries yet');
});

test('events open in view mode, with payloads a click away', async () => {
  await page.goto('/admin/events?search=path:databases/create/notes');
  await button('data').click();
  await shown('"notes"');
  await page.getByRole('button', { name: /^Inspect/ }).click();
  await shown('"databases/create/notes"');
  await screenshot(page, 'events');
  await page.getByRole('cell', { name: 'databases/create/notes', exact: true }).click();
  await dialog('View event').waitFor();
  expect(await page.getByRole('button', { name: /^(Add|Edit)/ }).count()).toBe(0);
});

test('a list that cannot load says why', async () => {
  await page.goto('/admin/groups?itemsPerPage=200000');
  await page.getByText(/^Error: .*100,000/).waitFor();
});
