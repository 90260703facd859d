import { readFileSync, statSync } from 'node:fs';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { createLog, logFilesOf } from '@core/log';
import { SECRET_MASK } from '@shared/entities/entity';
import { version } from '../../package.json';
import { ADMIN, startTestCore } from '../support/core';
import { passwordOf } from '../support/mqtt';
import { scratchFolder } from '../support/scratch';

let core;
beforeAll(async () => {
  vi.stubEnv('WIREBENCH_ESPHOME', 'not-installed');
  core = await startTestCore();
});
afterAll(() => core.close());

test('the support bundle holds the facts and the log, and no secret that found its way into either', async () => {
  const { api } = core;
  await api.post('settings/esphome', { builderPassword: 'builder "pass" 9' });
  await api.post('devicedefinitions/demo', {
    yaml: 'web_server:\n  auth:\n    username: me\n    password: typed-in-yaml\n',
  });
  await api.post('databases', { name: 'customers' });
  const stored = ['change-this-password', 'builder "pass" 9', 'typed-in-yaml', passwordOf(core, 'demo')];
  const log = createLog(core.dataFolder);
  for (const secret of stored) log.info({ err: new Error(`It choked on ${secret}`) }, 'A leak');
  log.info(`GET mqtt://me:in-an-address@broker with Bearer ${api.token} and ?api_key=in-a-query`);

  const { text, body, headers } = await api.get('support-bundle');
  expect(headers.get('content-disposition')).toMatch(/wirebench-support-[\d-]+\.json$/);
  expect(body).toMatchObject({ format: 1, about: { version }, records: { devices: 1 }, broker: { running: true } });
  expect(body.events).toContainEqual(expect.objectContaining({ path: 'settings/update/esphome' }));
  expect(body.log.slice(0, 4).map(({ err }) => err.message)).toEqual(Array(4).fill(`It choked on ${SECRET_MASK}`));
  const hash = core.services.auth.directory.accounts.get(ADMIN.username).password;
  for (const secret of [...stored, 'in-an-address', 'in-a-query', api.token, hash]) {
    expect(text).not.toContain(JSON.stringify(secret).slice(1, -1));
  }
});

test('only an admin gets the bundle and the facts', async () => {
  expect((await core.api.get('about')).data).toMatchObject({ version, dataFolder: core.dataFolder });
  for (const path of ['about', 'about/notices', 'support-bundle'])
    expect((await core.anonymous.get(path)).status).toBe(401);
});

test('the log keeps two files of about a megabyte', () => {
  const folder = scratchFolder();
  const log = createLog(folder);
  for (let line = 1; line <= 35; line++) log.info(`${'x'.repeat(100_000)} line ${line}`);
  const [older, current] = logFilesOf(folder);
  expect(statSync(older).size).toBeLessThan(1_200_000);
  expect(readFileSync(older, 'utf8')).toContain('line 33"');
  expect(readFileSync(current, 'utf8')).toMatch(/^[^\n]*line 34"}\n[^\n]*line 35"}\n$/);
});
