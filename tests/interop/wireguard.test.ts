import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { load } from 'js-yaml';
import { expect, onTestFinished, test } from 'vitest';
import { startTestCore } from '../support/core';
import { peer, run } from '../support/peers';
import { scratchFolder } from '../support/scratch';

const wg = async (command, input) => (await run(peer('wg'), [command], { input })).stdout.trim();

test('generated keys agree with `wg pubkey`, and ESPHome accepts a device with a tunnel, modes and updates', async () => {
  const core = await startTestCore();
  onTestFinished(() => core.close());
  const server = {
    address: '10.8.0.2',
    peerEndpoint: 'vpn.example',
    peerPublicKey: await wg('pubkey', await wg('genkey')),
  };
  await core.api.post('devices/demo', {
    otaEnabled: true,
    substitutions: { modes: { eco: { pressing_currents: [{}] } } },
  });
  const { publicKey, peerEntry } = (await core.api.post('devices/demo/wireguard', server)).data;
  const { yaml, secrets } = (await core.api.get('devices/demo/yaml')).data;
  const privateKey = load(secrets).device_wireguard_key;

  expect(await wg('pubkey', privateKey)).toBe(publicKey);
  expect(peerEntry).toBe(`[Peer]\n# demo\nPublicKey = ${publicKey}\nAllowedIPs = 10.8.0.2/32\n`);
  expect((await core.api.get('devices')).text).not.toContain(privateKey);

  const folder = scratchFolder();
  writeFileSync(join(folder, 'demo.yaml'), yaml);
  writeFileSync(join(folder, 'secrets.yaml'), secrets);
  expect(await run(peer('esphome'), ['config', 'demo.yaml'], { cwd: folder })).toMatchObject({
    code: 0,
    output: expect.stringContaining('wireguard:'),
  });
});
