import { expect, test } from 'vitest';
import { everyKind } from '../support/every-kind';
import { exportKit, importKit, post, startLaptop } from '../support/kits';
import { peer } from '../support/peers';
import { sharedPage } from '../support/shared-page';

const { app, button, dialog, shown, choose, inspect } = sharedPage();
const within = (role) => (name) => app.page.getByRole(role, { name, exact: true });
const [region, group] = [within('region'), within('group')];
const says = (place, text) => place.locator('output').getByText(text, { exact: true }).first().waitFor();

async function type(field, text) {
  await field.click();
  await app.page.keyboard.press('ControlOrMeta+a');
  await app.page.keyboard.type(text);
}

test("a kit's definition is resolved once an admin agrees", async () => {
  const { core, page } = app;
  const sender = await startLaptop();
  await post(sender, 'devicedefinitions', everyKind);
  await post(sender, 'devices', { name: 'lent', deviceDefinition: everyKind.name });
  await post(core, 'settings/esphome', { program: peer('esphome') });
  await importKit(core, await exportKit(sender, { devices: ['lent'] }).finally(sender.close));
  await page.goto('/admin/devices/lent');
  await shown('Do you trust the definition every-kind?');
  expect(await region('Heating').count()).toBe(0);
  await inspect('entities-consent');
  await button('Let ESPHome run it').press('Enter');
  await region('Heating').waitFor();
});

test("a device's form has only the substitutions that its definition uses", async () => {
  const { core, page } = app;
  await page.goto('/admin/devices');
  await button('Add device').first().click();
  const form = dialog('Add device');
  await type(form.getByRole('textbox', { name: 'Name', exact: true }), 'barn');
  await choose('Device definition', 'waste-bin', form);
  await form.getByLabel('Top door max time').waitFor();
  await choose('Device definition', 'every-kind', form);
  await type(form.getByLabel('room'), 'Hay barn');
  expect(await form.getByLabel('Top door max time').count()).toBe(0);
  await inspect('entities-form');
  await button('Create', form).click();
  await form.waitFor({ state: 'detached' });
  const { yaml } = (await core.api.get('devices/barn/yaml')).data;
  expect(yaml).toContain('room: Hay barn');
  expect(yaml).not.toContain('top_door_max_time');
});

test('each kind of entity has its control, which takes real keys, and its history by name', async () => {
  const { page } = app;
  await page.setViewportSize({ width: 1280, height: 2600 });
  await page.goto('/admin/devices/barn');
  await button('Simulate').click();
  await group('Hay barn Température')
    .locator('output')
    .getByText(/^\d\d\.\d\d °C$/)
    .waitFor();
  await region('Diagnostics').getByText('Uptime').waitFor();

  await type(region('Configuration').getByRole('textbox', { name: /^Dose/ }), '7,5\n');
  await says(group('Dose'), '7.5 ml');
  await type(page.getByLabel('Set Greeting'), 'a b-c, 2e3\n');
  await says(group('Greeting'), 'a b-c, 2e3');
  await type(page.getByLabel('Set Gate phrase'), 'open sesame\n');
  await says(group('Gate phrase'), '••••••••');
  await page.getByLabel('Set Service day').focus();
  await page.keyboard.type('03032028\n');
  await says(group('Service day'), '2028-03-03');
  await choose('Program', '1.0');
  await choose('Mode', 'heat', region('Heating'));
  await type(region('Heating').getByRole('textbox', { name: /^Target temperature/ }), '21.5\n');
  await says(region('Heating'), '21.5 °C');
  await button('Open Blind').click();
  await says(region('Blind'), '100 %');
  await button('Lock Gate').click();
  await says(region('Gate'), 'LOCKED');
  await button('Arm away Alarm').click();
  await says(region('Alarm'), 'armed_away');
  await type(page.getByLabel('Code for Alarm'), '4711');
  await button('Disarm Alarm').click();
  await says(region('Alarm'), 'disarmed');
  await page.getByRole('switch', { name: 'Main pump' }).press('Space');
  await page.getByRole('switch', { name: 'Main pump', checked: true }).waitFor({ state: 'attached' });
  await inspect('entities-controls');

  await page.getByRole('tab', { name: 'History' }).click();
  await region('Program').getByText('1.0').waitFor();
  await shown('Heating: Target temperature');
  await region('Door').getByText('Closed').waitFor();
  await region('Diagnostics').getByText('Uptime').first().waitFor();
  expect(await page.getByRole('tabpanel', { name: 'History' }).innerText()).not.toMatch(/\/state|sesame/);
  await inspect('entities-history');
});

test('a device is renamed on its page, and keeps its history', async () => {
  const { page } = app;
  await button('Edit device').click();
  const name = dialog('Edit device').getByRole('textbox', { name: 'Name', exact: true });
  await name.waitFor();
  // The page hears of the rename before the save has answered, as when ESPHome is asked about the new name.
  let alerts;
  await page.route('**/v1/devices/barn', async (route) => {
    if (route.request().method() !== 'POST') return route.continue();
    const missed = page.waitForResponse((answer) => answer.url().endsWith('/barn') && answer.status() === 404);
    const response = await route.fetch();
    await app.core.services.broker.bus.publish('notifications/profiles/update/barn', '{}');
    await missed;
    await page.waitForTimeout(200);
    alerts = await page.getByText('There is no device').count();
    return route.fulfill({ response });
  });
  await type(name, 'stable\n');
  await page.getByRole('heading', { name: 'stable', exact: true }).waitFor();
  expect(alerts).toBe(0);
  await region('Program').getByText('1.0').waitFor();
  expect((await app.api.get('devices/barn')).status).toBe(404);
});
