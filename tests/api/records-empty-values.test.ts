import { expect, onTestFinished, test } from 'vitest';
import { startTestCore } from '../support/core';
import { network, part } from '../support/designs';
import { addDevice, adminClient, deviceClient, stateOf } from '../support/mqtt';

const TAG = 'text_sensor/reader_tag/state';
const RETAINED = { qos: 1, retain: true };

test('a tag that is taken away empties its value, and a user who clears the retained message does not', async () => {
  const core = await startTestCore();
  onTestFinished(() => core.close());
  const components = [...network(), part('nfc', { sda: 21, scl: 22 }, 'reader')];
  await core.api.post('devicedefinitions', { name: 'gate', board: 'ESP32 DevKitC', config: { components } });
  await addDevice(core, 'gate', { deviceDefinition: 'gate' });
  const [device, admin] = [await deviceClient(core, 'gate'), await adminClient(core)];
  const tag = async () => (await stateOf(core, 'gate')).values[TAG].text;

  await device.publishAsync(`gate/${TAG}`, '74-10-37-9A', RETAINED);
  await admin.publishAsync(`gate/${TAG}`, '', RETAINED);
  expect(await tag()).toBe('74-10-37-9A');
  await device.publishAsync(`gate/${TAG}`, '', RETAINED);
  expect(await tag()).toBe('');
  const rows = (await core.api.get('/api/v1/allData?search=binId:gate&orderBy=ts')).data.items;
  expect(rows.map(({ data }) => data.value).sort()).toEqual(['', '74-10-37-9A']);
});
