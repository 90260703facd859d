import { expect, test } from 'vitest';
import { findRules } from '@shared/definitions/rules/find-rules';
import { network, part } from '../support/designs';
import { sharedPage } from '../support/shared-page';

const { app, button, shown, inspect } = sharedPage();

const panel = () => app.page.getByRole('region', { name: 'Rule' });
const rule = (name) => app.page.getByRole('group', { name, exact: true });
const step = (name) => app.page.locator('[data-rule]').getByRole('button', { name });
const steps = () =>
  app.page.locator('[data-rule] [data-kind]').evaluateAll((all) => all.map(({ title }) => title.trim()));

async function pick(words) {
  await panel()
    .getByRole('combobox', { name: /^Search/ })
    .waitFor();
  await app.page.keyboard.type(`${words}\n`);
}

async function saved(name) {
  await app.page.keyboard.press('ControlOrMeta+s');
  await button('Saved').waitFor();
  return (await app.api.get(`devicedefinitions/${name}`)).data.yaml;
}

test('a rule is drawn with no YAML, rearranged, undone and saved, and says when its part is gone', async () => {
  const { page, api } = app;
  const components = [
    ...network(),
    part('gpio_binary_sensor', { pin: 18 }, 'float'),
    part('relay', { pin: 26 }, 'pump'),
  ];
  await api.post('devicedefinitions', { name: 'well', board: 'ESP32 DevKitC', config: { components } });
  await page.goto('/admin/deviceDefinitions?design=well');
  await button('Add rule').click();
  await page.getByRole('option', { name: /^float turns off/ }).waitFor();
  await inspect('rules-triggers');
  await pick('float opens');
  await page.getByLabel('For at least').pressSequentially('5');
  await shown('Must be a number and a unit, such as 500ms, 10s, 5min or 1h');
  await page.keyboard.type('s');
  await inspect('rules-hold');
  await button('Add action', panel()).click();
  await inspect('rules-actions');
  await pick('stop pump');
  const [stored] = findRules({ yaml: await saved('well'), files: {} });
  expect(stored).toMatchObject({
    trigger: 'on_release',
    hold: '5s',
    body: { steps: [{ name: 'switch.turn_off', value: 'part_pump' }] },
  });

  await button('Add after it').click();
  await pick('if');
  await shown('1 error');
  await button('Add condition').click();
  await pick('pump is on');
  await button('Add action to then').click();
  await pick('delay');
  await panel().getByRole('textbox').press('ControlOrMeta+a');
  await page.keyboard.type('30s');
  await button('Add after it').click();
  await pick('code');
  await panel().locator('.monaco-editor').click();
  await page.keyboard.press('ControlOrMeta+a');
  await page.keyboard.type('int a = 1;\nid(part_pump).toggle();');
  await step(/^pump: turn off/).dragTo(button('Add action to else'));
  await expect.poll(steps).toEqual(['If', 'pump: is on', 'Wait 30s', 'Code', 'pump: turn off']);
  await inspect('rules-nested');
  await step(/^Wait/).click();
  await page.keyboard.press('Delete');
  await expect.poll(steps).not.toContain('Wait 30s');
  await page.keyboard.press('ControlOrMeta+z');
  await page.keyboard.press('ControlOrMeta+z');
  await expect.poll(steps).toEqual(['pump: turn off', 'If', 'pump: is on', 'Wait 30s', 'Code']);
  expect(await saved('well')).toMatch(/lambda: \|-\n +int a = 1;\n +id\(part_pump\)\.toggle\(\);\n/);

  await button('Wiring').click();
  await page.locator('[data-part="float"]').click();
  await page.keyboard.press('Delete');
  await page.getByRole('button', { name: /^A rule starts on part_float/ }).click();
  await inspect('rules-lost');
  await button('Change trigger').click();
  await pick('pump turns on');
  await rule('When pump turns on').getByText('for 5s').waitFor();
  await shown('No problems');
  expect(await saved('well')).not.toContain('float');
});

test("an imported file's automations are rules, and an edit leaves the rest of its text", async () => {
  const { page, api } = app;
  const yaml = `esphome: {name: porch}
esp32: {board: esp32dev}
output: [{platform: ledc, id: dimmer, pin: 4}]
light:
  - platform: monochromatic   # over the door
    name: Lamp
    output: dimmer
interval:
  - interval: 1h
    then:
      - chime.play: {tune: 3}  # ours
`;
  await api.post('imports/esphome', { name: 'porch', yaml });
  await page.goto('/admin/deviceDefinitions?design=porch');
  await step(/^Chime: play/).click();
  await panel().getByText('kept as it is written').waitFor();
  await button('Add after it').click();
  await pick('lamp turn on');
  await panel()
    .getByRole('textbox', { name: /^Brightness/ })
    .pressSequentially('40%');
  await inspect('rules-imported');
  expect(await saved('porch')).toBe(
    `${yaml.replace('output: dimmer\n', 'output: dimmer\n    id: the_lamp\n')}      - light.turn_on:\n          id: the_lamp\n          brightness: 40%\n`,
  );
});
