import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { SimulatedBoard } from '@simulator/board/board';
import { serveBoard } from '@simulator/board/board-server';
import { version } from '../../package.json';
import { CLI, wirebench } from '../support/peers';
import { scratchFolder } from '../support/scratch';

/** Runs `--help` on a command and on all below it, and gives their names. */
async function commandsFrom(words) {
  const { code, stdout } = await wirebench([...words, '--help']);
  expect({ code, stdout }).toEqual({
    code: 0,
    stdout: expect.stringContaining(`Usage: ${['wirebench', ...words].join(' ')}`),
  });
  expect(stdout).toContain('--version');
  const below = Array.from(
    stdout.split('Commands:')[1]?.matchAll(/^ {2}(?!help\b)([\w-]+)/gm) ?? [],
    ([, name]) => name,
  );
  return [words.join(' '), ...(await Promise.all(below.map((name) => commandsFrom([...words, name])))).flat()];
}

test('every command has --help and --version', async () => {
  expect(await commandsFrom([])).toEqual(expect.arrayContaining(['serve', 'user passwd', 'simulate devices']));
  for (const words of [[], ['simulate', 'board']]) {
    expect(await wirebench([...words, '--version'])).toMatchObject({ code: 0, stdout: `${version}\n` });
  }
});

test.concurrent.for([
  [[], 2, 'Usage:'],
  [['flsh'], 2, 'Did you mean flash?'],
  [['flash', 'firmware.bin'], 2, "required option '--port"],
  [['serve', '--port', '70000'], 2, 'A port is a number'],
  [['backup', '--data', join(scratchFolder(), 'none')], 1, 'There is no Wirebench data'],
])('%j exits with its code and says why', async ([args, code, message], { expect }) => {
  expect(await wirebench(args)).toMatchObject({ code, stdout: '', stderr: expect.stringContaining(message) });
});

// Windows cannot send a signal to another process.
test.runIf(process.platform !== 'win32')('an interrupted read exits with 130, and leaves no file', async () => {
  const server = await serveBoard(new SimulatedBoard({ chip: 'ESP32', throttle: true }), {
    host: '127.0.0.1',
    port: 0,
  });
  onTestFinished(server.close);
  const file = join(scratchFolder(), 'flash.bin');
  const child = spawn(process.execPath, [CLI, 'read-flash', file, '--port', server.url]);
  await once(child.stdout, 'data');
  // Under npm, one Ctrl+C comes as two signals.
  child.kill('SIGINT');
  child.kill('SIGTERM');
  expect(await once(child, 'exit')).toEqual([130, null]);
  expect(existsSync(file)).toBe(false);
});
