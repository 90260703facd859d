import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { PINNED_ESPHOME } from '@shared/esphome/esphome-status';
import { startTestCore } from '../support/core';
import { peer } from '../support/peers';
import { scratchFolder } from '../support/scratch';

// These download ESPHome from the package index.
test.each([
  ['uv', ['uv', 'python3.13'], /Installed \d+ packages/],
  ['pip', ['python3.13'], /Successfully installed/],
])('ESPHome is installed through %s, and then checks a configuration', async (_, programs, said) => {
  const path = scratchFolder();
  for (const program of programs) symlinkSync(peer(program), join(path, program));
  vi.stubEnv('PATH', path).stubEnv('HOME', scratchFolder()).stubEnv('UV_PYTHON_DOWNLOADS', 'never');
  onTestFinished(() => void vi.unstubAllEnvs());
  const core = await startTestCore();
  onTestFinished(core.close);
  const status = async () => (await core.api.get('esphome')).data;
  expect((await status()).problem).toContain('ESPHome is not installed.');

  await core.api.post('esphome/install');
  await expect
    .poll(async () => (await status()).installation.state, { timeout: 220_000, interval: 500 })
    .not.toBe('running');
  expect((await status()).installation.log.join('\n')).toMatch(said);
  expect(await status()).toMatchObject({ version: PINNED_ESPHOME, location: expect.stringContaining(core.dataFolder) });
  const { esphome, devices } = core.features;
  expect(await esphome.validate(devices.configurationOf('demo'))).toEqual({ available: true, problems: [] });
});
