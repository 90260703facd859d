import { afterAll, beforeAll, expect, test } from 'vitest';
import { network } from '../support/designs';
import { exportKit, importKit, ok, startLaptop } from '../support/kits';

const XIAO = 'Seeed Studio XIAO ESP32C6';

/** With no ESPHome, and as a data folder from before the C6 is. */
async function startOldFolder() {
  const core = await startLaptop();
  await core.features.definitions.cores.remove('esp32-c6', { user: 'test', from: 'test' });
  return core;
}

let core, api;
beforeAll(async () => {
  core = await startOldFolder();
  api = core.api;
});
afterAll(() => core.close());

const create = (name, board, rest) =>
  api.post('devicedefinitions', { name, board, config: { components: network() }, ...rest });
const boardNames = async () => (await ok(api.get('deviceboards?all=1'))).items.map(({ name }) => name);

test("ESPHome's boards are listed and searched, and none is stored for that", async () => {
  expect((await ok(api.get('esphomeboards'))).total).toBeGreaterThan(340);
  expect((await ok(api.get('esphomeboards?search=xiao c6'))).items).toMatchObject([
    { id: 'seeed_xiao_esp32c6', name: XIAO, chip: 'ESP32-C6', wifi: true, pins: { D4: 22, SDA: 22 } },
  ]);
  expect(await ok(api.get(`deviceboards/${XIAO}/sdks`))).toEqual(['esphome']);
  expect((await create('refused', XIAO, { sdk: 'esphome-arduino' })).body.fieldErrors).toHaveProperty('sdk');
  expect((await create('refused', 'xiao')).body.fieldErrors).toEqual({ board: ['There is no device board "xiao"'] });
  expect((await api.post('esphomeboards/xiao')).status).toBe(404);
  expect(await boardNames()).toHaveLength(5);
});

test('a definition brings its board and core with it, and they travel in a kit', async () => {
  const saved = await Promise.all([ok(create('one', 'seeed_xiao_esp32c6')), ok(create('two', XIAO))]);
  expect(saved).toMatchObject([
    { board: XIAO, errors: 0 },
    { board: XIAO, errors: 0 },
  ]);
  await ok(api.post('devices', { name: 'xiao1', deviceDefinition: 'one' }));
  await ok(
    api.post(`deviceboards/${XIAO}`, {
      config: { ...(await ok(api.get(`deviceboards/${XIAO}`))).config, flash_size: '8MB' },
    }),
  );

  const laptop = await startOldFolder();
  try {
    await importKit(laptop, await exportKit(core, { devices: ['xiao1'] }));
    const { yaml } = await ok(laptop.api.get('devices/xiao1/yaml'));
    expect(yaml).toContain('board: seeed_xiao_esp32c6\n  variant: esp32c6\n  flash_size: 8MB');
  } finally {
    await laptop.close();
  }
});

test('an imported file gets the board that it names, and a board can be added by itself', async () => {
  const yaml = 'esp32:\n  board: freenove_esp32_s3_wroom\n';
  const { board, missing } = await ok(api.post('imports/esphome', { name: 'cam', yaml }));
  expect([board, missing.boards]).toEqual([expect.stringMatching(/^Freenove ESP32-S3 WROOM/), []]);
  expect((await ok(api.get(`deviceboards/${encodeURIComponent(board)}`))).core).toBe('esp32-s3');
  for (let times = 0; times < 2; times++) expect((await ok(api.post('esphomeboards/d1'))).name).toBe('WEMOS D1 R1');
});
