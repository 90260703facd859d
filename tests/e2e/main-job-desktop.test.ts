import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { SimulatedBoard } from '@simulator/board/board';
import { serveBoard } from '@simulator/board/board-server';
import { holds } from '../support/boards';
import { screenshot } from '../support/browser';
import { signIn } from '../support/core';
import { esphomeDouble } from '../support/esphome-double';
import { mainJob, WIFI_PASSWORD } from '../support/main-job';
import { mqttClient } from '../support/mqtt';
import { installPackagedApp, IS_LINUX, isOutside, launchPackaged, obeyingModes } from '../support/packaged-app';
import { run } from '../support/peers';
import { pseudoTerminal } from '../support/pseudo-terminal';
import { scratchFolder } from '../support/scratch';

/** The double is a script, which Windows cannot start as a program. */
const CAN_PLAY_ESPHOME = process.platform !== 'win32';

async function flashThroughSerialport(job, page, api, image) {
  const board = new SimulatedBoard({ chip: 'ESP32' });
  const server = await serveBoard(board, { host: '127.0.0.1', port: 0 });
  onTestFinished(server.close);
  const terminal = await pseudoTerminal(board, server.url);
  await api.post('settings/flashing', { extraPorts: [terminal] });
  await page.getByRole('button', { name: 'Upload', exact: true }).click();
  await job.flash(terminal);
  expect(holds(board, image)).toBe(true);
}

/** As the flashed board would: with its own password, over the broker's port. */
async function pressTheButton(api, mqttPort) {
  const password = (await api.get('devices/demo')).data.mqttPassword;
  const board = await mqttClient(undefined, { url: `mqtt://127.0.0.1:${mqttPort}`, username: 'demo', password });
  await board.publishAsync('demo/binary_sensor/button/state', 'ON', { qos: 1 });
  await board.endAsync();
}

test("the packaged app does the main job, runs a user's task and page, and asks no outside host for anything", async () => {
  const program = await installPackagedApp();
  if (IS_LINUX) {
    const [launcher, ...args] = [...obeyingModes(), 'touch', join(dirname(program), 'probe')];
    expect((await run(launcher, args)).stderr).toContain('Permission denied');
  }
  const data = join(scratchFolder(), 'My data');
  const esphome = esphomeDouble();
  const env = { WIREBENCH_ESPHOME: CAN_PLAY_ESPHOME ? esphome.program : join(data, 'no-esphome') };

  const first = await launchPackaged(program, data, env);
  const { page } = first;
  const job = mainJob(page, 'desktop');
  await job.createAdmin();
  const { origin, port } = new URL(page.url());
  const api = await signIn(origin);
  const mqttPort = (await api.get('broker')).data.port;

  await job.editDefinition();
  const yaml = await job.copyYaml();
  expect(yaml).toContain('GPIO27');
  expect((await api.get('devices/demo/yaml')).data).toMatchObject({
    yaml,
    secrets: expect.stringContaining(WIFI_PASSWORD),
  });

  await (CAN_PLAY_ESPHOME ? job.compile(esphome) : job.chooseFileForLackOfEsphome());
  await job.flash();
  if (IS_LINUX) await flashThroughSerialport(job, page, api, esphome.images.ESP32);

  // An edit, so that the app has to run the compiler that it ships.
  const task = 'files/custom/tasks/visit.ts';
  await api.post(task, { content: (await api.get(task)).data.content.replace('{ bin:', "{ reason: 'emptied', bin:") });
  await pressTheButton(api, mqttPort);
  await expect
    .poll(async () => (await api.get('/api/v1/visit')).data.items)
    .toMatchObject([{ bin: 'demo', reason: 'emptied' }]);
  await job.controlVirtualDevice();
  await page.goto(`${origin}/admin/visits`);
  await page
    .getByRole('row', { name: /demo.*emptied/ })
    .first()
    .waitFor();
  await screenshot(page, 'desktop-visits');
  expect(readFileSync(join(data, 'files/custom/wirebench.d.ts'), 'utf8')).toContain('"visit"');
  expect((await api.get('about/notices')).text).toContain('esp-flasher-stub');
  const before = await first.quit();
  expect(before.code).toBe(0);
  expect(existsSync(join(data, 'wirebench.lock'))).toBe(false);

  // No sign-in this time.
  const second = await launchPackaged(program, data, {
    ...env,
    WIREBENCH_PORT: port,
    WIREBENCH_MQTT_PORT: String(mqttPort),
  });
  const again = mainJob(second.page, 'desktop-again');
  expect(await again.copyYaml()).toBe(yaml);
  await again.follow('Bench');
  await again.follow('Flash log');
  await second.page
    .getByRole('row', { name: /demo.*Written/i })
    .first()
    .waitFor();
  await screenshot(second.page, 'desktop-again-flashes');
  expect((await api.get('/api/v1/visit')).data.total).toBeGreaterThan(0);
  expect((await api.get('/api/v1/allData?search=relay')).data.total).toBeGreaterThan(0);
  const after = await second.quit();

  expect([...page.problems, ...second.page.problems]).toEqual([]);
  // The trace must show Chromium reaching the core and the core reaching the broker, or it proves nothing.
  if (IS_LINUX)
    expect(before.reached).toEqual(expect.arrayContaining([`TCP 127.0.0.1 ${port}`, `TCP 127.0.0.1 ${mqttPort}`]));
  expect([...before.reached, ...after.reached].filter(isOutside)).toEqual([]);
});
