import fc from 'fast-check';
import { expect, test } from 'vitest';
import { isWaiting, Outbox } from '@core/features/alerts/delivery/outbox';

const HOOK = { name: 'hook', type: 'webhook' };

function emptyOutbox() {
  const [all, events] = [new Map(), []];
  const rows = { all, put: (row) => all.set(row.id, row) && row, drop: (id) => all.delete(id) };
  const services = { events: { record: (path) => events.push(path) }, broker: { bus: { publish: async () => {} } } };
  return { events, reopen: () => new Outbox(rows, services) };
}

const noticeOf = (device, since, event) => ({
  uid: `d${device}`,
  device: `d${device}`,
  site: `s${device % 2}`,
  kind: 'hot',
  message: 'Hot',
  simulated: false,
  since,
  event,
});

test('grouping loses nothing and never lets the news of an alert overtake the news before it', () => {
  const step = fc.oneof(fc.nat(4), fc.nat(4), fc.constantFrom('try', 'send', 'restart'));
  const property = fc.property(fc.array(step, { maxLength: 50, size: 'max' }), (steps) => {
    const { reopen } = emptyOutbox();
    const [given, sent, firing] = [[], [], new Set()];
    let outbox = reopen();
    const first = () => outbox.get(outbox.lanes.get('hook')?.[0]);
    const send = () => sent.push(first().notices) && outbox.end(first(), 'sent');
    for (const [at, what] of steps.entries()) {
      if (what === 'restart') outbox = reopen();
      else if (what === 'try') void (first() && outbox.change(first(), { attempts: 1 }));
      else if (what === 'send') void (first() && send());
      else {
        given.push(noticeOf(what, at, firing.delete(what) ? 'cleared' : firing.add(what) && 'firing'));
        outbox.add(HOOK, given.at(-1));
      }
    }
    while (first()) send();
    const byDevice = (notices) => notices.toSorted((a, b) => a.uid.localeCompare(b.uid));
    expect(byDevice(sent.flat())).toEqual(byDevice(given));
    for (const notices of sent) expect(new Set(notices.map(({ site, event }) => site + event)).size).toBe(1);
  });
  fc.assert(property, { seed: 18, numRuns: 200 });
});

test('past 500 waiting, the oldest are given up, and an event says so', () => {
  const { events, reopen } = emptyOutbox();
  const outbox = reopen();
  for (let at = 0; at < 800; at++) outbox.add(HOOK, noticeOf(1, at, at % 2 ? 'cleared' : 'firing'));
  const waiting = outbox.all().filter(isWaiting);
  expect([waiting.length, waiting[0].notices[0].since, outbox.all().length]).toEqual([500, 300, 700]);
  expect(events).toEqual(Array(300).fill('alerts/undelivered/hook'));
});
