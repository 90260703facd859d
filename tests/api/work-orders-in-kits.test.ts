import { createHash } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { buildOf } from '../support/builds';
import { network } from '../support/designs';
import {
  alteredKit,
  everythingIn,
  exportKit,
  get,
  importKit,
  post,
  previewKit,
  sendKit,
  startBench,
  startLaptop,
} from '../support/kits';
import { addDevice, deviceClient } from '../support/mqtt';
import { otaDevice } from '../support/ota-device';
import { logFlash, PNG, reportOf, untilStep, writeOrder } from '../support/work-orders';

let bench, laptop, order, returned;
beforeAll(async () => {
  [bench, laptop] = await Promise.all([startBench(), startLaptop()]);
  for (const name of ['Farm', 'Mill']) await post(bench, 'sites', { name, timeZone: 'Asia/Tokyo' });
  await post(bench, 'devicedefinitions', { name: 'plain', board: 'ESP32 DevKitC', config: { components: network() } });
  for (const name of ['gate', 'well']) await addDevice(bench, name, { deviceDefinition: 'plain', site: 'Farm' });
});
afterAll(() => Promise.all([bench.close(), laptop.close()]));

const ordersIn = async (core, selection) =>
  (await post(core, 'kits/check', selection)).orders.map(({ title }) => title);

test('a kit with no order has no key for them, so that the first release still reads it', async () => {
  await alteredKit(await exportKit(bench, { devices: ['demo'] }), ({ records }) =>
    expect(Object.keys(records).join()).not.toContain('work'),
  );
});

test("a kit takes the open orders of its devices' site, and says what stays behind", async () => {
  order = await writeOrder(bench, [
    { id: 'gate', kind: 'install', device: 'gate' },
    { id: 'well', kind: 'update', device: 'well' },
    { id: 'box', kind: 'photo', text: 'The box' },
  ]);
  const steps = [{ kind: 'tick', text: 'Look' }];
  await writeOrder(bench, steps, { title: 'Elsewhere', site: 'Mill' });
  await writeOrder(bench, steps, { title: 'Last year', closed: true });
  expect((await post(bench, 'kits/check', { devices: ['gate'] })).staysBehind).toEqual(
    expect.arrayContaining(['Work orders: Elsewhere', 'Devices that the order "Spring visit" needs: well']),
  );
  const { orders } = await importKit(laptop, await exportKit(bench, { devices: ['gate', 'well'] }));
  expect(orders).toEqual([{ id: order.id, title: 'Spring visit', entries: 0, isDeleted: false }]);
  expect(await reportOf(laptop, order)).toMatchObject({ timeZone: 'Asia/Tokyo', order: { created: order.created } });
});

test('the return kit brings the work back to an order that was edited meanwhile, with no conflict', async () => {
  await logFlash(laptop, 'gate', '02:00:00:00:00:01', { simulated: true });
  await post(laptop, 'devices/gate/simulation');
  await untilStep(laptop, order, 0, ({ state }) => state === 'done');
  const { photo } = await post(laptop, `workorders/${order.id}/photos?step=box`, PNG);
  await addDevice(laptop, 'spare', { deviceDefinition: 'plain', site: 'Farm' });
  await post(laptop, `workorders/${order.id}/steps`, { device: 'spare' });
  await logFlash(laptop, 'spare', '24:0a:c4:00:00:02');
  await reportOf(laptop, order);

  const [gate, well, box] = order.steps;
  const steps = [{ kind: 'tick', text: 'Call first' }, gate, { ...box, text: 'The open box' }, well];
  await post(bench, `workorders/${order.id}`, { title: 'Spring visit, 2', steps });
  await post(bench, `workorders/${order.id}/entries`, { type: 'note', text: 'The key is under the stone' });
  await post(bench, 'devices/gate', { name: 'northgate' });

  returned = await exportKit(laptop);
  expect(await previewKit(bench, returned)).toMatchObject({ conflicts: [], orders: [{ id: order.id, entries: 4 }] });
  await importKit(bench, returned);
  const report = await reportOf(bench, order);
  expect(
    report.steps.map((step) => [step.device ?? step.text, step.state, step.simulated, step.entries.length]),
  ).toEqual([
    ['Call first', 'open', false, 0],
    ['northgate', 'done', true, 2],
    ['The open box', 'done', false, 1],
    ['well', 'open', false, 0],
    ['spare', 'open', false, 1],
  ]);
  expect([report.order.title, report.general.length]).toEqual(['Spring visit, 2', 1]);
  expect((await bench.api.get(`workorders/${order.id}/photos/${photo}`)).bytes).toEqual(PNG);

  const before = everythingIn(bench);
  expect((await importKit(bench, returned)).changesNothing).toBe(true);
  await reportOf(bench, order);
  expect(everythingIn(bench)).toBe(before);
});

test('with no ESPHome, an update over the air ticks its step once the device reports the version', async () => {
  const board = await otaDevice(bench, 'mast', { deviceDefinition: 'plain' });
  const { firmware, version } = await buildOf(bench.api, 'mast');
  await post(bench, 'settings/esphome', { program: join(bench.dataFolder, 'none') });
  const update = await writeOrder(bench, [{ kind: 'update', device: 'mast' }], { site: 'Mill' });
  await post(bench, 'ota', { devices: ['mast'], firmware });
  await expect.poll(() => board.image).toBeDefined();
  const client = await deviceClient(bench, 'mast');
  const { buildId } = await get(bench, `firmwares/${firmware}`);
  for (const [endpoint, text] of Object.entries({ status: 'online', version, build: buildId ?? '' }))
    await client.publishAsync(`mast/${endpoint}`, text, { qos: 1 });
  const { evidence } = await untilStep(bench, update, 0, ({ state }) => state === 'done');
  expect(evidence).toMatchObject({ flash: { via: 'ota', version }, online: { version } });
});

test('only two edits of one step conflict, and work on an order that the bench deleted waits in the trash', async () => {
  const reword = async (core, text) => {
    const { steps } = await get(core, `workorders/${order.id}`);
    await post(core, `workorders/${order.id}`, {
      steps: steps.map((step) => (step.id === 'box' ? { ...step, text } : step)),
    });
  };
  await reword(laptop, 'The lid');
  await reword(bench, 'The seal');
  const kit = await exportKit(laptop);
  expect((await previewKit(bench, kit)).conflicts).toMatchObject([{ path: ['steps', 'box', 'text'], kit: 'The lid' }]);
  await importKit(bench, kit, { prefer: 'kit' });

  await post(bench, `workorders/${order.id}/delete`);
  await post(laptop, `workorders/${order.id}/entries`, { type: 'note', text: 'Left at five' });
  expect((await importKit(bench, await exportKit(laptop))).orders).toMatchObject([{ isDeleted: true, entries: 1 }]);
  await post(bench, 'trash/restore', { ids: (await get(bench, 'trash')).items.map(({ id }) => id) });
  expect((await reportOf(bench, order)).general.at(-1).text).toBe('Left at five');
});

test('a kit whose photo is no image is refused whole', async () => {
  const page = '<html><script>alert(1)</script></html>';
  const hash = createHash('sha256').update(page).digest('hex');
  const altered = await alteredKit(returned, ({ records }, folder) => {
    records['work-entries'].find(({ fields }) => fields.photo).fields.photo = hash;
    writeFileSync(join(folder, hash), page);
  });
  const before = everythingIn(bench);
  expect((await sendKit(bench, altered)).body).toMatchObject({
    code: 'bad_kit',
    error: expect.stringContaining('JPEG'),
  });
  expect(everythingIn(bench)).toBe(before);
});

test('an order that was closed travels once more to say so, and then stays', async () => {
  const selection = { devices: ['northgate', 'well', 'spare'] };
  await post(bench, `workorders/${order.id}`, { closed: true });
  await importKit(laptop, await exportKit(bench, selection));
  expect((await get(laptop, `workorders/${order.id}`)).state).toBe('closed');
  expect([await ordersIn(bench, selection), await ordersIn(laptop, {})]).toEqual([[], []]);
});
