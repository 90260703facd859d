// Real key presses only: filling a field by script skips the handlers that lose text.
import { expect, onTestFinished, test } from 'vitest';
import { openPage, screenshot } from '../support/browser';
import { ADMIN, signIn } from '../support/core';
import { sharedPage } from '../support/shared-page';

const { app, button, choose, dialog, inspect, rowAction, shown } = sharedPage();

const keys = () => app.page.keyboard;
const stored = async (path) => (await app.api.get(path)).data;
const node = (name) => app.page.locator(`.react-flow__node:has([data-part="${name}"])`);

async function saveDefinition() {
  await keys().press('ControlOrMeta+s');
  await button('Saved').waitFor();
}

test.each([
  ['Hand-written', 'demo'],
  ['File', 'imported'],
])('every key reaches the %s tab of a definition', async (tab, name) => {
  if (tab === 'File')
    await app.api.post('imports/esphome', { name, yaml: 'esphome:\n  name: a\nesp32:\n  board: esp32dev\n' });
  const line = '# A b / c ? 1 + 2 = 3 - 0';
  await app.page.goto(`/admin/deviceDefinitions?design=${name}`);
  await app.page.getByRole('tab', { name: tab }).click();
  await app.page.getByRole('tabpanel').locator('.view-lines').click();
  await keys().press('ControlOrMeta+End');
  await keys().type(line);
  await saveDefinition();
  expect((await stored(`devicedefinitions/${name}`)).yaml).toContain(line);
});

test('the space bar presses a button beside the canvas', async () => {
  await app.page.goto('/admin/deviceDefinitions?design=demo');
  await button('Servo').focus();
  await keys().press('Space');
  await node('servo').waitFor();
  await keys().press('ControlOrMeta+z');
});

const box = (name, page = app.page) => page.getByRole('textbox', { name, exact: true });
const leaveQuestion = () => dialog('Are you sure you want to leave?');

async function retype(field, text) {
  await field.click();
  await field.press('ControlOrMeta+a');
  await field.pressSequentially(text);
}

async function secondWindow(path, token = app.api.token) {
  const page = await openPage(app.browser, app.core.url, token);
  onTestFinished(() => page.context().close());
  await page.goto(path);
  return page;
}

test('a Wi-Fi name that is refused is never saved cut short, also once its panel is closed', async () => {
  const wifi = async () =>
    (await stored('devicedefinitions/demo')).config.components.find(({ type }) => type === 'wifi').params;
  const before = await wifi();
  await app.page.goto('/admin/deviceDefinitions?design=demo');
  await node('wifi').click();
  await retype(box('SSID'), 'The network of the north yard, 2.4');
  await button('Close the part').click();
  await keys().press('ControlOrMeta+s');
  await shown('wifi, SSID: Must be at most 32 bytes long');
  expect(await wifi()).toEqual(before);

  await node('wifi').click();
  expect(await box('SSID').inputValue()).toBe('The network of the north yard, 2.4');
  await inspect('typed-wifi');
  await retype(box('SSID'), 'North yard / 2');
  await retype(app.page.getByLabel('Password', { exact: true }), ' a pass word ');
  await saveDefinition();
  expect(await wifi()).toMatchObject({ ssid: 'North yard / 2', password: ' a pass word ' });
});

test('numbers, choices, days and links are stored as meant or refused at the field, and a double click creates once', async () => {
  const { page, api } = app;
  await api.post('objects', { name: 'yard', keys: { name: 'string' } });
  for (const name of ['North gate', 'South gate']) await api.post(`databases/yard/r${name[0]}`, { name });
  await api.post('objects', {
    name: 'job',
    keys: { litres: 'number', volts: 'number', due: 'date', size: 'string', yard: 'string' },
  });
  await page.goto('/admin/objects?item=jobModel');
  await page.getByLabel('Type of yard').selectOption('link');
  await page.getByLabel('List that yard links to').selectOption('yard');
  await page.getByLabel('Type of size').selectOption('union');
  await page.getByRole('combobox', { name: 'Options of size' }).pressSequentially('1.0,2.50');
  await inspect('typed-keys');
  await button('Save').click();
  await shown('Object updated');
  await api.post('apis', { name: 'job', object: 'job' });
  await api.post('pages', { name: 'jobs', template: 'admin', object: 'job' });

  await page.goto('/admin/jobs');
  await button('Add job').click();
  await retype(box('Litres'), '2e3');
  await retype(box('Volts'), '1,500');
  await retype(box('Due'), '01/02/2027');
  await choose('Size', '1.0');
  await page.getByRole('combobox', { name: 'Yard' }).pressSequentially('south g');
  await page.getByRole('option', { name: 'South gate' }).click();
  await button('Create').click();
  await shown('This could be 1500 or 1.5. Write it without the comma');
  await shown('Volts: Must be a number; Due: Must be a day such as 2027-02-28');
  await inspect('typed-refusals');
  await retype(box('Volts'), '1,5');
  await retype(box('Due'), '27 Feb 2027');
  await button('Calendar for Due').click();
  for (const key of ['ArrowRight', 'Enter']) await keys().press(key);
  await expect.poll(() => box('Due').inputValue()).toBe('2027-02-28');
  await button('Create').dblclick();
  await page.getByRole('cell', { name: 'South gate' }).waitFor();
  await inspect('typed-list');
  expect((await stored('/api/v1/job')).items).toMatchObject([
    { litres: 2000, volts: 1.5, due: '2027-02-28', size: '1.0', yard: 'rS' },
  ]);
});

test('a field of the object editor counts as unsaved from its first key, and Escape keeps its text', async () => {
  const { page, api } = app;
  await api.post('files/site.json', { content: '{ "name": "a", "depth": 1 }' });
  await page.goto('/admin/files/site.json');
  await retype(box('Value of name'), 'North yard');
  await shown('Unsaved');
  await keys().press('Escape');
  await retype(box('Value of depth'), 'deep');
  await keys().press('ControlOrMeta+s');
  await shown('Not saved');
  await retype(box('Value of depth'), '2e3');
  await keys().press('ControlOrMeta+s');
  await shown('Saved');
  expect((await stored('files/site.json')).content).toBe('{ "name": "North yard", "depth": 2e3 }');
});

test.each([
  ['/admin/tasks', () => rowAction('ask', 'Run task'), 'Count'],
  ['/admin/messages', () => button('Publish').click(), 'Payload'],
  ['/admin/deviceDefinitions', () => button('Import ESPHome YAML').click(), 'Or paste it'],
])('Escape asks before typing is lost in a dialog of %s', async (path, open, field) => {
  await app.api.post('tasks', { name: 'ask', params: { count: 'number' } });
  await app.page.goto(path);
  await open();
  await retype(box(field), '12');
  await keys().press('Escape');
  await button('Keep editing').click();
  await leaveQuestion().waitFor({ state: 'detached' });
  expect(await box(field).inputValue()).toBe('12');
  await keys().press('Escape');
  await button('Discard').click();
  await box(field).waitFor({ state: 'detached' });
});

test('typing outlasts the end of a sign-in', async () => {
  const client = await signIn(app.core.url);
  const page = await secondWindow('/admin/groups', client.token);
  await button('Add group', page).click();
  await retype(box('Name', page), 'night shift');
  await client.post('auth/logout');
  await page.getByRole('dialog', { name: 'Your sign-in has ended' }).waitFor();
  await screenshot(page, 'typed-lapsed');
  await retype(page.getByLabel('Password', { exact: true }), ADMIN.password);
  await page.keyboard.press('Enter');
  await button('Create', page).click();
  await page.getByRole('cell', { name: 'night shift', exact: true }).waitFor();
});

test('of two windows that edit one section of the settings, the later sees what the other saved', async () => {
  const other = await secondWindow('/admin/settings?section=events');
  await app.page.goto('/admin/settings?section=events');
  await retype(box('Days to keep events'), '20');
  await retype(box('Days to keep events', other), '10');
  await retype(box('Largest size, in MB', other), '99');
  await other.keyboard.press('Enter');
  await other.getByText('Settings updated').waitFor();
  await keys().press('Enter');
  await app.page.getByRole('radio', { name: 'Theirs' }).waitFor();
  await inspect('typed-settings-conflict');
  await button('Save').click();
  await shown('Settings updated');
  expect((await stored('settings/events')).values).toEqual({ keepDays: 20, keepMegabytes: 99 });
});

test('so does the later of two that edit one entry of a database', async () => {
  await app.api.post('databases/notes/gate', { code: 1, colour: 'red' });
  await app.page.goto('/admin/databases/notes');
  await retype(box('Value of gate'), '{"code": 2, "colour": "red"}');
  await app.api.post('databases/notes/gate', { code: 3, colour: 'blue' });
  await button('Save').click();
  await app.page.getByRole('radio', { name: 'Theirs' }).waitFor();
  await inspect('typed-entry-conflict');
  await button('Save').click();
  await shown('Entry updated');
  expect((await stored('databases/notes/gate')).value).toEqual({ code: 2, colour: 'blue' });
});
