// Real key presses only: filling a field by script skips the handlers that lose text.
import { expect, test } from 'vitest';
import { sharedPage } from '../support/shared-page';

const { app, button } = sharedPage();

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
