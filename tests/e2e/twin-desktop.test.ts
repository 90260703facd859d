import { expect, onTestFinished, test } from 'vitest';
import { accessibilityProblems, screenshot } from '../support/browser';
import { signIn } from '../support/core';
import { network } from '../support/designs';
import { launchDesktop, signInOnPage } from '../support/electron';
import { peer } from '../support/peers';
import { scratchFolder } from '../support/scratch';
import { addAdmin } from '../support/serve';
import { BUILD } from '../support/twins';

const automation = (action) => `binary_sensor: [{id: part_button, on_press: [${action}]}]`;

test('the main job on real firmware: draw, automate, run, press, change, update over the air', BUILD, async () => {
  const data = scratchFolder();
  await addAdmin(data);
  const desktop = await launchDesktop(data, { WIREBENCH_ESPHOME: peer('esphome') });
  const page = await signInOnPage(await desktop.page());
  const { origin } = new URL(page.url());
  const api = await signIn(origin);
  await api.post('devicedefinitions', { name: 'porch', board: 'ESP32 DevKitC', config: { components: network() } });

  const button = (name, within = page) => within.getByRole('button', { name, exact: true });
  const shows = (text, within = page) => within.getByText(text).first().waitFor({ timeout: BUILD.timeout });
  const node = (name) => page.locator(`.react-flow__node:has([data-part="${name}"])`);
  const look = (name) => screenshot(page, `twin-${name}`);
  const relayPin = async () => {
    const { components } = (await api.get('devicedefinitions/porch')).data.config;
    return page.locator(`[data-gpio="${components.find(({ type }) => type === 'relay').params.pin}"] b`).textContent();
  };
  async function write(yaml) {
    await page.getByRole('tab', { name: 'Hand-written' }).click();
    await page.locator('.monaco-editor:visible').click();
    await page.keyboard.press('ControlOrMeta+a');
    await page.keyboard.type(yaml);
  }
  async function updateOverTheAir(outcome) {
    await button('Update over the air').click();
    await button('Update 1 device').click();
    await shows(outcome, page.getByRole('dialog', { name: 'Update over the air' }));
  }

  onTestFinished(() => look('end'));
  await page.goto(`${origin}/admin/deviceDefinitions?design=porch`);
  await button('Button or contact').click();
  await page.getByLabel('Name', { exact: true }).press('ControlOrMeta+a');
  await page.keyboard.type('button\n');
  await button('Relay').click();
  await node('relay').waitFor();
  await page.keyboard.press('Escape');
  await button('Add rule').click();
  await page.getByRole('option', { name: /^button turns on/ }).click();
  await button('Add action', page.getByRole('region', { name: 'Rule' })).click();
  await page.getByRole('option', { name: /^relay: toggle/ }).click();
  await button('Close the rule').click();
  await button('Run its firmware').click();
  await shows('Compiling its firmware');
  await look('compiling');
  await shows('A twin runs its real firmware');
  await expect.poll(relayPin).toBe('LOW');
  const rule = page.getByRole('group', { name: 'When button turns on' });
  const lit = rule.locator('[data-kind="action"][data-lit]');
  await Promise.all([lit.waitFor(), node('button').getByText('Press').click()]);
  await look('editor');
  await shows('1×', rule);
  await expect.poll(relayPin).toBe('HIGH');
  await lit.waitFor({ state: 'detached' });
  expect(await accessibilityProblems(page)).toEqual([]);

  await write(`# A slip\n${automation('lambda: flip();')}`);
  await updateOverTheAir(/Line 2: .flip. was not declared/);
  await page.keyboard.press('Escape');
  await button('Line 2').click();
  await page.locator('.monaco-editor:visible .squiggly-error').first().waitFor();
  await look('slip');

  // From now on the relay follows the button for a moment, and no longer toggles.
  await write(automation('switch.turn_on: part_relay, delay: 2s, switch.turn_off: part_relay'));
  await updateOverTheAir(/It reports version \w+, build /);
  await look('updated');
  await button('Done').click();

  await page.getByRole('link', { name: 'porchtwin' }).click();
  await page.getByRole('tab', { name: 'Twin' }).click();
  await page.reload();
  await expect.poll(relayPin).toBe('LOW');
  await button('Record a check').click();
  await shows('Recording');
  await button('Press button', page.getByRole('list', { name: 'Inputs' })).press('Space');
  await expect.poll(relayPin, { interval: 20 }).toBe('HIGH');
  await look('device');
  await expect.poll(relayPin).toBe('LOW');
  expect(await accessibilityProblems(page)).toEqual([]);
  await button('Finish recording').click();
  await page.getByLabel('Name of the check').pressSequentially('A press gives a pulse');
  await look('recorded');
  await button('Add to the definition').click();
  await shows('Check added');

  await page.getByRole('switch', { name: 'Power' }).click();
  await shows('Its twin has no power');
  await shows(/^Offline$/);

  await page.getByRole('link', { name: 'Edit definition' }).click();
  await button('Checks').click();
  await button('Add a check').click();
  await page.getByLabel('Name of the check').pressSequentially('It starts on');
  await button('Remove step 1').click();
  await page.getByRole('combobox', { name: 'Endpoint of step 1' }).pressSequentially('relay');
  await page.getByRole('option', { name: 'switch/relay/state' }).click();
  await page.getByLabel('Value of step 1').pressSequentially('ON');
  await page.getByLabel('Seconds of step 1').press('ControlOrMeta+a');
  await page.keyboard.type('1');
  await button('Run checks').click();
  await shows('1 of 2 passed');
  await shows('It was OFF.');
  await look('checks');
  expect(await accessibilityProblems(page)).toEqual([]);
  expect(page.problems).toEqual([]);
});
