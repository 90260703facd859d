import { expect, onTestFinished, test, vi } from 'vitest';
import { tallyOf } from '@shared/flasher/batch-tally';
import { GIVE_UP_MS } from '@shared/jobs/report';
import { startTestCore } from '../support/core';

const macOf = (number) => `24:0a:c4:00:00:0${number}`;
const report = { device: 'demo', firmware: 'any', chip: 'ESP32', mac: macOf(1), port: 'COM3', seconds: 1 };

async function started(options) {
  const core = await startTestCore(options);
  onTestFinished(() => core.close());
  return { ...core, items: async (list) => (await core.api.get(list)).data.items };
}

test('a flash that a crash cut short is in the log after the next start, and one that ended is there once', async () => {
  const before = await startTestCore();
  for (const id of ['cut', 'ended'])
    await before.api.post('flashes/under-way', { ...report, id, mac: macOf(id.length) });
  await before.api.post('flashes', { ...report, id: 'ended', result: 'written' });
  await before.close();
  const { items } = await started({ dataFolder: before.dataFolder });
  expect(await items('flashes')).toMatchObject([
    {
      id: 'cut',
      result: 'failed',
      error: expect.stringContaining('Interrupted'),
      mac: macOf(3),
      user: 'admin@example.com',
    },
    { id: 'ended', result: 'written' },
  ]);
});

test('a flasher that falls silent is logged as interrupted, and only it may still correct that', async () => {
  const { api, items } = await started();
  const timers = vi.spyOn(globalThis, 'setTimeout');
  await api.post('flashes/under-way', { ...report, id: 'slow' });
  const [onSilence] = timers.mock.calls.find(([, delay]) => delay === GIVE_UP_MS);
  timers.mockRestore();
  await onSilence();
  expect(await items('flashes')).toMatchObject([{ result: 'failed' }]);
  expect(await items('jobs')).toMatchObject([{ id: 'slow', state: 'interrupted' }]);
  await api.post('flashes', { ...report, id: 'slow', result: 'written' });
  expect(await items('jobs')).toMatchObject([{ id: 'slow', state: 'succeeded' }]);
  expect((await items('flashes')).map(({ result, error }) => [result, error])).toEqual([['written', undefined]]);
  expect((await api.post('flashes', { ...report, id: 'slow', result: 'failed' })).status).toBe(409);
});

test('a retry that starts at once is logged after the flash that died', async () => {
  const { api, items } = await started();
  for (const id of ['died', 'retry']) await api.post('flashes/under-way', { ...report, id });
  await api.post('flashes', { ...report, id: 'retry', result: 'written' });
  expect((await items('flashes')).map(({ id }) => id)).toEqual(['retry', 'died']);
});

test('a device has one passport, even when boards end at the same moment, and a simulated board takes no real one', async () => {
  const { api, items } = await started();
  const write = (number, more) => api.post('flashes', { ...report, result: 'written', mac: macOf(number), ...more });
  const answers = await Promise.all([write(1), write(1), write(2)]);
  expect(answers.map(({ status }) => status)).toEqual([200, 200, 200]);
  const [{ mac }, ...others] = await items('passports');
  expect(others).toEqual([]);
  expect((await write(3)).data.warnings).toContain(`takes the place of ${mac} as demo`);
  await write(4, { simulated: true });
  expect((await items('passports')).map(({ id }) => id)).toEqual([macOf(4), macOf(3)]);
});

test('the totals count each board once, and call only a checked one passed', () => {
  const oldestFirst = [
    { port: 'a', result: 'failed' },
    { port: 'a', mac: '1', result: 'failed' },
    { port: 'b', mac: '1', result: 'written', check: 'passed' },
    { port: 'a', mac: '2', result: 'written' },
    { port: 'a', mac: '3', result: 'written', check: 'failed' },
    { port: 'a', result: 'failed' },
  ];
  expect(tallyOf(oldestFirst.toReversed())).toBe('1 passed, 1 written but not checked, 2 failed');
});
