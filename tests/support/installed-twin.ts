import { expect, vi } from 'vitest';
import { BUILD, succeeded } from './twins';

/** Proves that an installed Wirebench has its catalogue and its ESPHome components: one of ESPHome's parts runs as a twin. */
export async function expectCatalogueAndTwin(api) {
  const components = [
    { type: 'wifi', params: { ssid: 'shed', password: 'long-enough' } },
    { type: 'mqtt' },
    { type: 'sensor.sht4x', name: 'Air', params: {} },
  ];
  await succeeded(api.post('devicedefinitions', { name: 'air', board: 'ESP32 DevKitC', config: { components } }));
  await succeeded(api.post('devices', { name: 'shed', deviceDefinition: 'air' }));

  const path = 'devices/shed/simulation';
  const twin = async () => (await succeeded(api.get(path))).twin;
  await succeeded(api.post(path, { engine: 'firmware' }));
  await vi.waitUntil(async () => (await twin()).state !== 'building', BUILD);
  expect((await twin()).state, (await api.get(`${path}/log`)).text.slice(-3000)).toBe('running');
  const state = () => succeeded(api.get('devices/shed/state'));
  await expect.poll(state).toMatchObject({ presence: 'online', health: { resetReason: 'power on' } });

  const endpoint = 'sensor/air_humidity/state';
  await succeeded(api.post(`${path}/inputs`, { endpoint, value: 61.5 }));
  await expect
    .poll(async () => (await api.get('/api/v1/allData?search=binId:shed')).data.items.map(({ data }) => data))
    .toContainEqual(expect.objectContaining({ topic: `shed/${endpoint}`, value: 61.5 }));
}
