import { afterAll, afterEach, beforeAll, expect, test, vi } from 'vitest';
import { accessibilityProblems, launchChromium, openPage, screenshot } from '../support/browser';
import { startTestCore } from '../support/core';
import { esphomeDouble } from '../support/esphome-double';
import { deviceClient, passwordOf } from '../support/mqtt';
import { startScriptedModel } from '../support/scripted-model';

let core, browser, model, esphome, page;
beforeAll(async () => {
  esphome = esphomeDouble();
  vi.stubEnv('WIREBENCH_ESPHOME', esphome.program);
  [core, browser, model] = await Promise.all([startTestCore(), launchChromium(), startScriptedModel()]);
});
afterEach(async ({ task }) => {
  const { problems } = page;
  if (task.result?.state === 'fail') await screenshot(page, `failed ${task.name.slice(0, 20)}`);
  await page.context().close();
  expect(problems).toEqual([]);
});
afterAll(() => Promise.all([browser.close(), core.close(), model.close()]));

const panel = () => page.getByRole('dialog', { name: 'Assistant' });
const button = (name, within = page) => within.getByRole('button', { name, exact: true });
const question = () => panel().getByRole('textbox', { name: 'Question' });
const seen = (label) => page.getByTestId('assistant-context').filter({ hasText: label }).waitFor();

async function open(path, { address = model.url, ...options } = {}) {
  await core.api.post('settings/assistant', { address, model: address && 'scripted-model' });
  page = await openPage(browser, core.url, core.api.token, options);
  await page.goto(`/admin/${path}`);
}

async function type(text) {
  await question().fill(text);
  await question().press('Enter');
}

async function look(name) {
  await screenshot(page, name);
  expect(await accessibilityProblems(page)).toEqual([]);
}

test('in the flow editor, a DHT22 is proposed on a free pin, applied and undone', async () => {
  await open('deviceDefinitions?design=demo');
  const dht = page.locator('[data-part="dht"]');
  await page.locator('[data-part="relay"]').waitFor();
  await button('Assistant beside this dialog').click();
  await seen('Definition demo');
  await type('/help');
  await panel().getByText('/add PART').waitFor();

  model.script(
    { calls: [['propose_parts', { add: [{ type: 'dht', params: { model: 'DHT22', pin: 26 } }] }]] },
    { calls: [['propose_parts', { add: [{ type: 'dht', params: { model: 'DHT22' } }] }]] },
    'I have proposed a **DHT22** on a free pin.',
  );
  await type('/add a DHT22');
  await panel().getByText('I have proposed').waitFor();
  const proposal = panel().getByRole('region', { name: 'Proposal: Definition demo: add dht' });
  const [pin] = /GPIO\d+/.exec(await proposal.innerText());
  expect(model.requests[0].body.messages[0].content).toMatch(new RegExp(`Free pins: .*${pin},`));
  expect(await dht.count()).toBe(0);
  await look('proposal');

  await button('Apply').click();
  await dht.waitFor();
  expect(await dht.innerText()).toContain(pin);
  expect(await page.getByRole('region', { name: 'Checks' }).innerText()).not.toMatch(/dht/i);
  await expect.poll(async () => (await core.api.get('events?search=assistant/apply/parts')).data.total).toBe(1);
  await screenshot(page, 'applied');
  await button('Undo').click();
  await dht.waitFor({ state: 'detached' });
  await button('Saved').waitFor();
  await button('Redo').click();
  await button('Undo the proposal').click();
  await dht.waitFor({ state: 'detached' });
});

test('an answer streams as safe Markdown, stops, is retried, and outlasts navigation', async () => {
  await open('devices', { colorScheme: 'dark' });
  await button('Assistant').click();
  await panel().getByText('Ask about this page').waitFor();
  model.script(
    { say: ['Let me **think**'], end: 'hang' },
    { status: 429, body: { error: { message: 'Slow down' } } },
    {
      say: [
        '| Pin | Use |\n|---|---|\n| 26 | relay |\n\n```yaml\nlogger:\n  level: DEBUG\n```\n\n',
        '<img src="/probe.png" onerror="window.ran = true"><b>raw</b>\n\n![chart](/probe.png) ',
        '[script](javascript:alert(1)) [delete](/admin/../adminapi/v1/devices/demo/delete) [events](/admin/events)',
      ],
    },
  );
  await type('Which pins are in use?');
  await panel().locator('strong', { hasText: 'think' }).waitFor();
  await button('Stop').click();
  await panel().getByText('Stopped.').waitFor();
  await expect.poll(() => model.requests[0].isClosed).toBe(true);
  await button('Retry').click();
  await panel().getByText('rate limit').waitFor();
  await screenshot(page, 'error');
  await button('Retry').click();
  await panel().getByText('<b>raw</b>').waitFor();
  await button('Retry').waitFor();
  expect(await panel().locator('img, b').count()).toBe(0);
  expect(await panel().getByRole('link').allInnerTexts()).toEqual(['events']);
  await button('Copy the code').click();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe('logger:\n  level: DEBUG');
  await look('markdown-dark');

  await panel().getByRole('link', { name: 'events' }).click();
  await seen('Events');
  await page.reload();
  await panel().getByRole('cell', { name: 'relay' }).waitFor();
  model.script('Yes');
  await type('Sure?');
  await panel().getByText('Yes', { exact: true }).waitFor();
  expect(model.requests[0].body.messages.map(({ role }) => role)).toEqual(['system', 'user', 'assistant', 'user']);
});

test('/code edits the selection in the file dialog, by keyboard', async () => {
  const content = "export const apiKey = 'planted-in-file';\nexport const limit = 10;\n";
  await core.api.post('files/limits.ts', { content });
  await open('tasks?editFile=limits.ts');
  const code = page.locator('.view-lines');
  await code.locator('.view-line', { hasText: 'limit' }).click();
  await page.keyboard.press('Home');
  await page.keyboard.press('Shift+End');
  await page.keyboard.press('ControlOrMeta+j');
  await seen('Line 2, limits.ts');
  model.script({ calls: [['propose_edit', { edits: [{ find: 'limit = 10', replace: 'limit = 20' }] }]] }, 'Doubled.');
  await page.keyboard.type('/co');
  await screenshot(page, 'commands');
  await page.keyboard.press('Enter');
  await page.keyboard.type('double it');
  await page.keyboard.press('Enter');
  await panel().getByText('Doubled.').waitFor();
  expect(model.received()).toContain('#selection\\">\\nexport const limit = 10;\\n');
  expect(model.received()).not.toContain('planted');
  await screenshot(page, 'code');
  await button('Apply').press('Enter');
  await code.getByText('20').waitFor();
  await page.keyboard.press('Escape');
  await panel().waitFor({ state: 'detached' });
  await button('Save').click();
  await expect.poll(async () => (await core.api.get('files/limits.ts')).data.content).toBe(content.replace('10', '20'));
});

test('each kind of context reaches the model, and none of the secrets planted in it', async () => {
  const yaml = 'ota:\n  - platform: esphome\n    password: planted-yaml\nweb_server:\n  port: 8123\n';
  const { data: demo } = await core.api.get('devicedefinitions/demo');
  const components = [
    { type: 'wifi', params: { ssid: 'shop', password: 'planted-wifi' } },
    { type: 'relay', params: { pin: 35 } },
  ];
  await core.api.post('devicedefinitions', { ...demo, name: 'secretive', yaml, config: { components } });
  await core.api.post('devices/demo', { machineName: 'Hall token=planted-record' });
  const board = await deviceClient(core, 'demo');
  await board.publishAsync('demo/debug', "[C][wifi]: Password: 'planted-log' accepted");
  esphome.behave({ lines: ['Failed config', 'psk: planted-build', 'near planted-wifi'], code: 2 });

  async function sent(label) {
    await seen(label);
    model.script('Noted');
    await type('/clear');
    await type('What is this?');
    await panel().getByText('Noted').waitFor();
    expect(model.received()).not.toMatch(new RegExp(`planted|${passwordOf(core, 'demo')}`));
    return model.requests[0].body.messages[0].content;
  }

  await open('devices?item=demo');
  await button('Assistant beside this dialog').click();
  expect(await sent('Device demo')).toMatch(
    /list:devices.*Fields: name.*Hall token.*record:devices\/demo.*Hall token/s,
  );
  model.script(
    { calls: [['propose_record', { list: 'devices', id: 'demo', fields: { machineName: 'Yard' } }]] },
    'Done',
  );
  await type('/change its machine name to Yard');
  await button('Apply').click();
  await expect.poll(() => page.getByLabel('Machine name').inputValue()).toBe('Yard');

  await page.goto('/admin/deviceDefinitions?design=secretive');
  expect(await sent('Its own YAML')).toMatch(/Failed checks.*GPIO35 is input only.*port: 8123/s);
  await button('What is sent').click();
  await panel().getByText('port: 8123').waitFor();
  await look('preview');
  await panel().getByRole('checkbox', { name: 'Its own YAML' }).uncheck();
  await panel().getByText('port: 8123').waitFor({ state: 'detached' });
  expect(await sent('Definition secretive')).not.toContain('8123');

  await page.goto('/admin/devices/demo?tab=log');
  await button('Upload').click();
  await page.getByText('Error compiling code.').waitFor();
  await seen('Device log');
  expect(await sent('Build log')).toMatch(
    /^(?=.*Subsystem relay)(?=.*accepted)(?=.*Failed config\npsk).*Error compiling/s,
  );
  await screenshot(page, 'build');

  await page.goto('/admin/messages');
  await expect
    .poll(async () => {
      await board.publishAsync('demo/config', '{"ssid":"yard","password":"planted-message"}');
      return page.getByText('demo/config').count();
    })
    .toBeGreaterThan(0);
  expect(await sent('Recent messages')).toContain('demo/config: {"ssid":"yard"');
});

test('on a phone with no model, it searches, and leads to a connection that works', async () => {
  await open('devices', { address: null, viewport: { width: 390, height: 760 } });
  await button('Assistant').click();
  await panel().getByText('No model is set up').waitFor();
  await screenshot(page, 'no-model');
  await type('How do I back up the flash of a board?');
  const results = panel().getByRole('region', { name: 'Search results' });
  await results.getByText("not a model's answer").waitFor();
  await results.getByText('Read the section').first().click();
  await look('search');
  await button('New conversation').click();
  await panel().getByRole('link', { name: 'Set up a model' }).click();
  await page.getByLabel('Address').fill(model.url);
  await page.getByLabel('API key').fill('a-wrong-key');
  await button('Save').click();
  model.script({ status: 401 }, 'OK');
  await button('Test the connection').click();
  await page.getByText('refused the API key').waitFor();
  await button('Test the connection').click();
  await page.getByText('answered in').waitFor();
  await page.setViewportSize({ width: 1280, height: 720 });
  await look('settings');
});

test('a proposed page says that it is public, and Undo takes it away again', async () => {
  await open('pages');
  await button('Assistant').click();
  model.script({ calls: [['propose_code', { kind: 'page', name: 'wall', fields: {} }]] }, 'Done');
  await type('Make a wall');
  await panel()
    .getByText(/^This page is public/)
    .waitFor();
  await button('Apply').click();
  const row = page.getByRole('cell', { name: 'wall', exact: true });
  await row.waitFor();
  await look('proposal-public');
  await button('Undo the proposal').click();
  await row.waitFor({ state: 'detached' });
});
