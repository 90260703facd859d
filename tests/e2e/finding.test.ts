import { afterAll, beforeAll, expect, test } from 'vitest';
import { announce, announcedBoard } from '../support/announcer';
import { accessibilityProblems, launchChromium, openPage, screenshot } from '../support/browser';
import { memberOf, signIn, succeeding } from '../support/core';
import { mqttClient } from '../support/mqtt';
import { keyOf, nativeBoards } from '../support/native-boards';
import { privateComputer } from '../support/private-network';
import { scratchFolder } from '../support/scratch';
import { addAdmin, serve } from '../support/serve';

const LAN = '192.168.77';
const NOISE = 'Noise_NNpsk0_25519_ChaChaPoly_SHA256';
let computer, server, url, mqttUrl, api, browser, boards, lan;

beforeAll(async () => {
  const folder = scratchFolder();
  [computer, browser] = await Promise.all([privateComputer(), launchChromium(), addAdmin(folder)]);
  server = await serve(folder, { launcher: computer.launcher });
  url = `http://127.0.0.1:${await computer.forward(Number(new URL(server.url).port))}`;
  mqttUrl = `mqtt://127.0.0.1:${await computer.forward(server.mqttPort)}`;
  api = await signIn(url);
  await succeeding(() => api)('settings/broker', { allowAnonymous: true });
});
afterAll(async () => {
  await Promise.all([browser.close(), server.stop(), boards?.close()]);
  computer.close();
});

/** A board on the broker that answers ESPHome's discovery request. Its answer is not retained. */
async function answering(name, facts) {
  const client = await mqttClient(undefined, { url: mqttUrl });
  await client.subscribeAsync(['esphome/discover', `esphome/ping/${name}`, `${name}/+/+/command`]);
  const answer = JSON.stringify({ name, version: '2025.8.1', ...facts });
  client.on('message', (topic) => topic.startsWith('esphome/') && client.publish(`esphome/discover/${name}`, answer));
  return client;
}

test('boards are found by mDNS and on the broker only when asked, and several are adopted at once', async () => {
  const page = await openPage(browser, url, api.token);
  await page.goto('/admin/fleet');
  await page.getByRole('link', { name: 'Find devices' }).click();
  await page.getByText('No board answered').waitFor();
  await page.getByText('on no network').waitFor();
  await screenshot(page, 'find-empty');

  lan = await computer.addLan(LAN);
  boards = nativeBoards(lan.launcher);
  const at = (host) => ({ host: `${LAN}.${host}`, port: 6053 });
  await boards.add('pool-pump', at(130));
  await boards.add('safe-room', { ...at(131), key: keyOf(7) });
  const zeroconf = await announce(lan, [
    announcedBoard('pool-pump', `${LAN}.130`, { txt: { friendly_name: '<b>Pool</b> pump' } }),
    announcedBoard('safe-room', `${LAN}.131`, { txt: { mac: '240ac4000002', api_encryption: NOISE } }),
    announcedBoard('gone-away', `${LAN}.132`, { txt: { mac: '240ac4000003' } }),
  ]);
  await answering('pool-pump', { ip: `${LAN}.130`, port: 6053, mac: '240ac4000001' });
  await answering('mute-meter', { ip: `${LAN}.141`, mac: '240ac4000005' });
  const lamp = await answering('hall-lamp', { ip: `${LAN}.140`, mac: '240ac4000004' });
  const [stat_t, cmd_t] = ['state', 'command'].map((end) => `hall-lamp/switch/light/${end}`);
  const retained = {
    'homeassistant/switch/hall-lamp/light/config': {
      name: 'Light',
      stat_t,
      cmd_t,
      avty_t: 'hall-lamp/status',
      dev: { ids: '240ac4000004' },
    },
    'homeassistant/switch/0x00158d/light/config': { name: 'Zigbee', dev: { ids: ['zigbee2mqtt_0x00158d'] } },
    'esphome/discover/old-name': { ip: `${LAN}.140`, mac: '240ac4000004' },
    'esphome/discover/sleeper': { ip: `${LAN}.142`, mac: '240ac4000006', version: '2024.6.0' },
  };
  for (const [topic, said] of Object.entries(retained))
    await lamp.publishAsync(topic, JSON.stringify(said), { retain: true, qos: 1 });

  await page.reload();
  await page.getByRole('button', { name: 'Look for boards' }).waitFor();
  expect([await zeroconf.queries(), lamp.received]).toEqual([[], []]);
  await page.getByRole('button', { name: 'Look for boards' }).click();
  const row = (name) => page.getByRole('row').filter({ has: page.getByLabel(`Select ${name}`) });
  const textOf = (name) => expect.poll(async () => (await row(name).innerText()).replace(/\s+/g, ' '));
  await textOf('pool-pump').toMatch(
    /<b>Pool<\/b> pump 192.168.77.130 24:0a:c4:00:00:01 2026.10.0 mDNS Broker Nothing yet/i,
  );
  await textOf('safe-room').toMatch(/Wants a key/i);
  await textOf('mute-meter').toContain('It needs its file');
  await textOf('sleeper').toContain('No answer just now');
  expect(await page.getByTestId('total').innerText()).toBe('6');
  expect(await page.getByLabel('Select mute-meter').isDisabled()).toBe(true);

  await page.getByLabel('Select all that can be adopted').press('Space');
  await page.getByLabel('Encryption key of safe-room').fill(keyOf(8));
  await page.getByRole('button', { name: 'Adopt 4' }).press('Enter');
  await textOf('pool-pump').toContain('Adopted as poolpump');
  await textOf('hall-lamp').toContain('Adopted as halllamp');
  await row('safe-room').getByRole('alert').getByText(/key/).waitFor();
  await row('gone-away').getByRole('alert').waitFor();
  await screenshot(page, 'find-results');
  expect(await accessibilityProblems(page)).toEqual([]);
  await page.setViewportSize({ width: 390, height: 800 });
  await page.emulateMedia({ colorScheme: 'dark' });
  await screenshot(page, 'find-phone-dark');
  await page.setViewportSize({ width: 1280, height: 720 });

  await page.getByLabel('Select gone-away').uncheck();
  await page.getByLabel('Encryption key of safe-room').fill(keyOf(7));
  await page.getByRole('button', { name: 'Adopt 1' }).click();
  await textOf('safe-room').toContain('Adopted as saferoom');
  await page.getByRole('button', { name: 'Look again' }).click();
  await textOf('pool-pump').toContain('Already the device poolpump');

  await row('hall-lamp').getByRole('link', { name: 'halllamp' }).click();
  await page.getByRole('switch').first().click({ force: true });
  await expect.poll(() => lamp.received).toContain(`${cmd_t} ON`);
  await screenshot(page, 'find-adopted');
  expect(page.problems).toEqual([]);

  expect((await api.post('fleet/find/adopt', { hostname: 'mute-meter' })).body.code).toBe('needs_file');
  const member = await memberOf({ api, url }, 'visitor');
  for (const path of ['fleet/find', 'fleet/find/adopt']) expect((await member.post(path, {})).status).toBe(403);
});
