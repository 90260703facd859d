import { vi } from 'vitest';
import { get, post } from './kits';

/** Of one pixel. */
export const PNG = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNkYPhfDwAChwGA60e6kgAAAABJRU5ErkJggg==',
  'base64',
);

export const writeOrder = (core, steps, fields) =>
  post(core, 'workorders', { title: 'Spring visit', site: 'Farm', steps, ...fields });

/** Once all that has happened so far has been looked at for evidence. */
export async function reportOf(core, { id }) {
  await core.features.workOrders.duringImport(async () => {});
  return get(core, `workorders/${id}/report`);
}

export const stepOf = async (core, order, at = 0) => (await reportOf(core, order)).steps[at];

export const untilStep = (core, order, at, test) =>
  vi.waitUntil(() => stepOf(core, order, at).then((step) => test(step) && step), { timeout: 20_000, interval: 20 });

/** What a flasher says when it has written a board. */
export const logFlash = (core, device, mac, fields) =>
  post(core, 'flashes', { result: 'written', device, mac, chip: 'ESP32', port: 'COM3', seconds: 1, ...fields });
