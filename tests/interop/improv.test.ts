import { spawn } from 'node:child_process';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { startBoardProcess } from '../support/boards';
import { peer, run, wirebench } from '../support/peers';
import { scratchFolder } from '../support/scratch';

/** ESPHome has no Wi-Fi on the host. These are left empty, and fixtures/improv-board stands in for them. */
const REPLACED_HEADERS = [
  ...['application', 'component', 'defines', 'hal', 'helpers', 'log'].map((name) => `core/${name}.h`),
  ...['logger/logger', 'network/util', 'uart/uart_component', 'wifi/wifi_component'].map(
    (name) => `components/${name}.h`,
  ),
];

const folder = scratchFolder();
const terminal = join(folder, 'tty');
let socat;
const wifi = (args, input) => wirebench(['wifi', '--port', terminal, ...args], { input });

beforeAll(async () => {
  for (const header of REPLACED_HEADERS.map((name) => join(folder, 'esphome', name))) {
    mkdirSync(dirname(header), { recursive: true });
    writeFileSync(header, '');
  }
  writeFileSync(join(folder, 'esphome/core/version.h'), '#define ESPHOME_VERSION "2026.10.0"');
  const { stdout: packages } = await run(peer('python'), ['-c', 'import esphome; print(esphome.__path__[0] + "/..")']);
  const fixture = join(import.meta.dirname, 'fixtures/improv-board');
  const includes = [folder, fixture, packages.trim()].map((path) => `-I${path}`);
  const program = join(folder, 'board');
  const built = await run(peer('g++'), ['-std=gnu++20', ...includes, join(fixture, 'main.cpp'), '-o', program]);
  expect(built.code, built.output).toBe(0);
  socat = spawn(peer('socat'), [`PTY,link=${terminal},rawer`, `EXEC:${program}`]);
  await vi.waitUntil(() => existsSync(terminal), 20_000);
});
afterAll(() => socat?.kill());

test("ESPHome's improv_serial, on a pseudo-terminal and logging every byte, is read and given a network", async () => {
  const identity = 'pool-pump · ESPHome 2026.10.0 · ESP32-C3\n';
  const seen = '  Bärn net (-52 dBm, password)\n  Café (-80 dBm, open)\n';
  const url = 'http://192.0.2.44/pool-pump\n';
  expect(await wifi([])).toMatchObject({ code: 0, output: identity + seen });

  const barn = ['--ssid', 'Bärn net', '--password-stdin'];
  const refused = await wifi(barn, 'not-the-one');
  expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining('could not join the network') });
  expect(refused.output).not.toContain('not-the-one');
  expect(await wifi(barn, 'hay-and-sträw\n')).toMatchObject({ code: 0, output: `${identity}Joined Bärn net.\n${url}` });
  expect(await wifi([])).toMatchObject({ code: 0, output: identity + url + seen });
});

test('a password that no network can have is refused, and the simulator can be tried from the command line', async () => {
  expect((await wifi(['--ssid', 'a', '--password-stdin'], 'short')).stderr).toContain('at least 8 characters');
  const board = await startBoardProcess('--improv');
  const { stdout } = await wirebench(['wifi', '--port', board.url, '--ssid', 'Simulated guests']).finally(board.stop);
  expect(stdout).toMatch(/Simulated firmware.*\nJoined Simulated guests\./);
});
