import { expect, vi } from 'vitest';

/** Starts a build, and gives it with its log once it has ended. */
export async function buildOf(api, device, query = '') {
  const started = await api.post(`devices/${device}/build${query}`);
  expect(started.body).toHaveProperty('data.id');
  const read = async () => (await api.get(`builds/${started.data.id}`)).data;
  await vi.waitUntil(async () => !/queued|running/.test((await read()).state), { timeout: 120_000 });
  return read();
}
