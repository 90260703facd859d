import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, vi } from 'vitest';
import { sampleImage } from '@simulator/board/sample-image';
import { version } from '../../package.json';
import { fileWith } from './boards';
import { ADMIN, signIn } from './core';
import { run } from './peers';
import { scratchFolder } from './scratch';

/** Runs npm as a user would: without the settings that `npm test` passes down about this checkout. */
export async function npm(cwd, ...args) {
  const env = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^npm_config_(local_)?prefix$/.test(name)),
  );
  const { code, stdout, output } = await run('npm', [...args, '--no-audit', '--no-fund'], {
    cwd,
    env,
    timeout: 900_000,
  });
  if (code !== 0) throw new Error(output);
  return stdout;
}

export function folderWithSpace() {
  const folder = join(scratchFolder(), 'my tools');
  mkdirSync(folder);
  return folder;
}

/** Uses an installed `wirebench` from a folder that has nothing to do with the checkout. Gives the API that it serves. */
export async function expectWorkingCli(program) {
  const cwd = scratchFolder();
  async function keepRunning(args, ready, input = '') {
    const child = spawn(program, args, { cwd, stdio: ['pipe', 'pipe', 'inherit'] });
    child.stdin.end(input);
    const exited = once(child, 'exit');
    onTestFinished(async () => {
      child.kill();
      expect(await exited).toEqual([0, null]);
    });
    let output = '';
    child.stdout.on('data', (chunk) => (output += chunk));
    return (await vi.waitUntil(() => ready.exec(output), { timeout: 60_000 }))[1];
  }
  const wirebench = (args, input) => run(program, args, { cwd, input });

  expect(await wirebench(['--version'])).toMatchObject({ code: 0, stdout: `${version}\n` });
  expect(await wirebench(['ports'])).toMatchObject({ code: 0 });
  const board = await keepRunning(['simulate', 'board', '--listen', '127.0.0.1:0'], /(socket:\S+)/);
  const flashed = await wirebench(['flash', fileWith(sampleImage('ESP32')), '--port', board, '--before', 'no-reset']);
  expect(flashed).toMatchObject({ code: 0, stdout: expect.stringContaining('Verified by MD5') });

  await wirebench(
    ['user', 'add', ADMIN.username, '--group', 'admin', '--password-stdin', '--data', 'data'],
    ADMIN.password,
  );
  const url = await keepRunning(
    ['serve', '--data', 'data', '--port', '0', '--mqtt-port', '0', '--mqtt-host', '127.0.0.1'],
    /running at (\S+)/,
  );
  const api = await signIn(url);
  // It has to run the compiler that npm installed.
  expect((await api.post('objects', { name: 'crate', keys: { size: { type: 'number' } } })).body).toHaveProperty(
    'data.name',
    'crate',
  );
  const [script] = /\/assets\/\S+\.js/.exec((await api.get('/admin')).text);
  for (const path of [script, '/api/v1/visit', 'about/notices']) expect((await api.get(path)).status, path).toBe(200);

  await keepRunning(
    ['simulate', 'devices', '--url', url, '--user', ADMIN.username, '--password-stdin', '--count', '2'],
    /(2 of 2 connected)/,
    ADMIN.password,
  );
  return api;
}
