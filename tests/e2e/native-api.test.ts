import { afterAll, expect, test } from 'vitest';
import { screenshot } from '../support/browser';
import { AIR, airIs, keyOf, nativeBoards, PUMP } from '../support/native-boards';
import { sharedPage } from '../support/shared-page';

const { app, button, dialog, shown, choose, inspect } = sharedPage();
const boards = nativeBoards();
afterAll(() => boards.close());

const argument = (name, type) => ({ name, type });
const DOSE = [
  'ListEntitiesServicesResponse',
  { key: 3, name: 'dose', args: [argument('ml', 1), argument('note', 3), argument('stir', 0), argument('steps', 6)] },
];

test('a simulated board is adopted by its address, driven, replaced and given a definition', async () => {
  const { page } = app;
  const board = await boards.add('pool-pump', { key: keyOf(1), entities: [AIR, PUMP, DOSE] });
  await page.goto('/admin/devices');
  await button('More actions').click();
  await page.getByRole('menuitem', { name: 'Adopt by address' }).click();
  await dialog('Adopt by address').getByLabel('Address').fill(board.address);
  await page.keyboard.press('Enter');
  await dialog('Adopt by address').getByText('needs an encryption key').first().waitFor();
  await screenshot(page, 'native-adopt');
  await page.locator('input[type=password]').fill(keyOf(1));
  await page.keyboard.press('Enter');

  await page.getByRole('heading', { name: 'poolpump' }).waitFor();
  for (const text of ['19.2 °C', 'No file yet', 'Connected, encrypted', board.mac]) await shown(text);
  await page.getByRole('switch', { name: 'Pump' }).click({ force: true });
  const form = page.getByRole('form', { name: 'dose' });
  await button('Run dose').click();
  await form.getByText('Required').waitFor();
  await form.getByLabel('Ml').pressSequentially('-12');
  await page.keyboard.press('Enter');
  await expect
    .poll(() => board.heard)
    .toEqual([
      ['SwitchCommandRequest', { key: 2, state: true }],
      ['ExecuteServiceRequest', { key: 3, args: [{ int: -12 }, {}, {}, {}] }],
    ]);
  await inspect('native-device');

  await board.restart({ mac: '02:AA:BB:CC:DD:EE', states: [airIs(4)] });
  await button('Accept this board').waitFor();
  await screenshot(page, 'native-other-board');
  await button('Accept this board').click();
  await button('Accept the board').click();
  await shown('4.0 °C');

  await board.restart({ key: keyOf(2), states: [airIs(5)] });
  await page.getByText('The encryption key is wrong').waitFor();
  await button('Change address or key').click();
  await page.locator('input[type=password]').fill(keyOf(2));
  await screenshot(page, 'native-connection');
  await page.keyboard.press('Enter');
  await shown(`Connected to ${board.address}, with a key.`);

  await button('Edit device').click();
  await page.getByLabel('Location').fill('Pool house');
  await button('Save').click();
  await shown('Pool house');
  await button('Edit device').click();
  await choose('Device definition', 'demo');
  await button('Save').click();
  await button('Upload').waitFor();
  await page.getByRole('tab', { name: 'Controls' }).click();
  await shown('5.0 °C');
});
