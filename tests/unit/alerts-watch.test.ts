import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Replay } from '@shared/alerts/replay';
import { RuleSet } from '@shared/alerts/rule-set';
import { Watch } from '@shared/alerts/watch';
import { oneLine } from '@shared/alerts/wording';
import { watchedSchema } from '@shared/entities/alert-rule';
import { keepPayload } from '@shared/links/payload';

const AIR = 'sensor/air/state';
const UPTIME = 'sensor/uptime/state';
const payloadOf = (text) => keepPayload(new TextEncoder().encode(String(text)));
const ruleOf = (fields) => watchedSchema.parse({ endpoint: AIR, ...fields });

const deviceWith = ({ sleeps = false, update = [] } = {}) => ({
  reportsAt: (endpoint) => endpoint === AIR,
  uptimeUnitAt: (endpoint) => (endpoint === UPTIME ? 1 : undefined),
  isUpdating: (at) => at >= update[0] * 1000 && at <= update[1] * 1000,
  facts: { sleeps, keepAliveMs: 10_000, minimumBattery: 20 },
});

/** Messages are `[second, payload, endpoint?]`. Gives each alert as `since-until`, in seconds. */
function fired(fields, messages, { gaps = [], to = 100, ...device } = {}) {
  const inMs = gaps.map((gap) => gap.map((second) => second * 1000));
  const replay = new Replay(ruleOf(fields), deviceWith(device), 0, inMs);
  for (const [second, text, endpoint = AIR] of messages) replay.hear(second * 1000, endpoint, payloadOf(text));
  replay.advance(to * 1000);
  return replay.spans.map(({ since, until }) => `${since / 1000}-${until === undefined ? '' : until / 1000}`).join(' ');
}

/** One payload a second, from the first. */
const each = (...texts) => texts.map((text, at) => [at + 1, text]);
const born = (second) => [second, 'online', 'status'];
const gone = (second) => [second, 'offline', 'status'];
const up = (second, uptime) => [second, uptime, UPTIME];
const health = (second, uptime, resetReason) => [second, JSON.stringify({ uptime, resetReason }), 'health'];
const REBOOT = { condition: 'rebooting', times: 1, forSeconds: 5 };

// prettier-ignore
test.each([
  ['a limit itself is not past it', { above: 30 }, each(30, 31, 30), '2-3'],
  ['hysteresis holds a hovering value', { above: 30, hysteresis: 2 }, each(31, 29, 31, 28.5, 28), '1-5'],
  ['the same below', { below: 0, hysteresis: 1 }, each(-1, 0.5, 1), '1-3'],
  ['two limits are a band to stay in', { above: 30, below: 10 }, each(20, 31, 20, 9), '2-3 4-'],
  ['or, the other way round, one to stay out of', { above: 10, below: 30 }, each(5, 20, 40), '2-3'],
  ['a spike is shorter than the time', { above: 30, forSeconds: 2 }, each(40, 20, 40), '5-'],
  ['no number neither raises nor clears', { below: 5 }, each('nan', '', 'broken', 1, 'nan', '', '{}', 9), '4-8'],
  ['a wait goes through nan, and ends on a number', { above: 0, forSeconds: 2 }, each(1, 'nan', 'nan', 'nan', 1), '5-'],
  ['equal takes a number in any spelling', { condition: 'equal', equals: 1 }, each('1.00', 'nan', '', 1), '1-3 4-'],
  ['equal can watch for nan', { condition: 'equal', equals: 'nan' }, each(1, 'nan', 1), '2-3'],
  ['a key of an object', { field: 'signal', below: -80 }, each('{"signal":-90}', '{}', 5, '{"signal":-60}'), '1-4'],
  ['unchanged', { condition: 'unchanged', forSeconds: 2 }, each(1, '1.0', 'nan', 1, 2), '3-5 7-'],
  ['nan and nothing do not end a silence', { condition: 'silent', forSeconds: 2 }, each(1, 'nan', '', 'nan', 1), '3-5 7-'],
  ['a sensor that never speaks is silent', { condition: 'silent', forSeconds: 9 }, [born(1)], '10-'],
  ['a device that was never seen is not', { condition: 'silent', forSeconds: 9 }, [], ''],
  ['time unheard is no silence', { condition: 'silent', forSeconds: 9 }, each(1), '59-', { gaps: [[5, 50]] }],
  ['also after a crash, which dates the gap early', { condition: 'silent', forSeconds: 9 }, each(1, 2, 3), '59-', { gaps: [[1.5, 50]] }],
  ['nor does it count towards a limit', { above: 0, forSeconds: 9 }, [[1, 5], [60, 5]], '69-', { gaps: [[5, 50]] }],
  ['offline', { condition: 'offline', forSeconds: 5 }, [born(1), gone(2), born(4), gone(9), born(30)], '14-30'],
  ['devices get a minute to come back', { condition: 'offline', forSeconds: 5 }, [born(1), gone(2)], '85-', { gaps: [[3, 20]] }],
  ['asleep is not offline', { condition: 'offline' }, [born(1), gone(2), born(11), gone(12)], '41-', { sleeps: true }],
  ['nor is our own update', { condition: 'offline' }, [born(1), gone(5), born(9), gone(40)], '40-', { update: [4, 20] }],
  ['unless it never comes back', { condition: 'offline' }, [born(1), gone(5)], '21-', { update: [4, 20] }],
  ['a missed keep-alive', { condition: 'missed-keepalive' }, [[1, '{}', 'keepalive'], [90, '{}', 'keepalive']], '16-90'],
  ['births count where there is no uptime', { ...REBOOT, times: 2 }, [born(1), born(2), born(10), born(12)], '12-17'],
  ['a reconnection is not a reboot', REBOOT, [born(1), up(2, 500), gone(9), born(20), up(21, 500), up(30, 528)], ''],
  ['whichever comes first, the birth or the uptime', REBOOT, [health(1, 90), born(1), born(20), health(20, 109)], ''],
  ['a lower uptime is', REBOOT, [born(1), up(2, 500), born(20), up(21, 3)], '21-26'],
  ['and so is the same one in a boot loop', REBOOT, [born(1), up(2, 3), born(20), up(21, 3)], '21-26'],
  ['also where it comes before the birth', REBOOT, [health(1, 3), born(1), health(9, 3), born(9)], '9-14'],
  ['or a crash before any uptime', REBOOT, [born(1), up(2, 3), born(20), born(30)], '30-35'],
  ['two uptimes tell of one reboot', { ...REBOOT, times: 2 }, [health(1, 90), up(2, 91), born(9), up(10, 1), health(10, 1)], ''],
  ['a wake is not a reboot', REBOOT, [born(1), up(2, 3), born(20), up(21, 2), born(30), health(31, 1, 'deep sleep')], '', { sleeps: true }],
  ["a sleeper's crash is", REBOOT, [born(1), health(2, 1, 'deep sleep'), born(9), health(10, 1, 'panic')], '10-15', { sleeps: true }],
  ['our own update is not', REBOOT, [born(1), up(2, 500), born(20), up(21, 3)], '', { update: [10, 40] }],
])('%s', (_name, fields, messages, expected, options) => {
  expect(fired(fields, messages, options)).toBe(expected);
});

describe('the live evaluator', () => {
  const level = fc.integer({ min: 0, max: 5 });
  const forSeconds = fc.integer({ min: 1, max: 12 });
  const maybeAtOnce = fc.oneof(fc.constant(0), forSeconds);
  const condition = (name) => fc.constant(name);
  const rule = fc
    .oneof(
      fc.record({ above: level, hysteresis: level, forSeconds: maybeAtOnce }),
      fc.record({ below: level, hysteresis: level, forSeconds: maybeAtOnce }),
      fc.record({ condition: condition('equal'), equals: level, forSeconds: maybeAtOnce }),
      fc.record({ condition: fc.constantFrom('silent', 'unchanged', 'offline', 'missed-keepalive'), forSeconds }),
      fc.record({ condition: condition('low-battery'), hysteresis: level, forSeconds: maybeAtOnce }),
      fc.record({ condition: condition('rebooting'), times: fc.integer({ min: 1, max: 3 }), forSeconds }),
    )
    .map(ruleOf);
  const happening = fc.oneof(
    { weight: 8, arbitrary: fc.tuple(fc.constant(AIR), fc.oneof(level, level, fc.constantFrom('nan', '', 'x'))) },
    { weight: 3, arbitrary: fc.tuple(fc.constant('status'), fc.constantFrom('online', 'offline')) },
    fc.tuple(fc.constant(UPTIME), level),
    fc.tuple(
      fc.constant('keepalive'),
      level.map((step) => `{"battery":${17 + 2 * step}}`),
    ),
    fc.tuple(fc.constantFrom('restart', 'sleep', 'jump', 'save rules')),
  );
  const story = fc.array(fc.tuple(fc.integer({ min: 1, max: 6000 }), happening), { maxLength: 60, size: 'max' });

  /** All rules at once, asked at every tick, through restarts, sleeps of the computer and jumps of its clock. */
  function live(rules, happenings, tickMs, device) {
    const named = rules.map((fields, at) => ({ ...fields, name: String(at) }));
    const spans = rules.map(() => []);
    const [firing, gaps, messages] = [new Map(), [], []];
    let facts = { ...device.facts, connected: true, lastSeen: 0 };
    let [now, offset] = [0, 0];
    const host = {
      ...device,
      isUpdating: (at) => device.isUpdating(at - offset),
      sleeps: () => false,
      raise: ({ name }, { since }) => spans[name].push({ since: since - offset }),
      clear: (name, at) => (spans[name].at(-1).until = at - offset),
    };
    let watch = new Watch(new RuleSet(named), host, 0, firing);
    const observe = () => watch.observe(now + offset, facts);
    const hear = (endpoint, text) => {
      messages.push([now, endpoint, payloadOf(text)]);
      if (endpoint === 'status') facts.connected = text === 'online';
      if (text !== 'offline') facts.lastSeen = now + offset;
      if (endpoint === 'keepalive')
        facts = { ...facts, lastKeepAlive: now + offset, batteryPercent: JSON.parse(text).battery };
      watch.hear(now + offset, endpoint, payloadOf(text));
    };
    hear('status', 'online');
    for (const [wait, [what, text]] of happenings) {
      for (const end = now + wait; now < end; now = Math.min(end, now + tickMs)) observe();
      observe();
      if (text !== undefined) hear(what, text);
      else if (what === 'save rules') watch.follow(now + offset, new RuleSet(named));
      else if (what === 'jump') {
        const by = wait % 2 ? 3600_000 : -1000;
        offset += by;
        facts = {
          ...facts,
          lastSeen: facts.lastSeen + by,
          lastKeepAlive: facts.lastKeepAlive && facts.lastKeepAlive + by,
        };
        watch.retime((time) => time + by);
      } else {
        gaps.push([now, (now += 20_000)]);
        if (what === 'sleep') watch.resume(now + offset);
        else watch = new Watch(new RuleSet(named), host, now + offset, firing);
      }
      observe();
    }
    return { spans, gaps, messages, end: now };
  }

  test('raises and clears each alert at the very time that a replay of its rule does', () => {
    const seen = new Set();
    const rules = fc.array(rule, { minLength: 1, maxLength: 5 });
    const property = fc.property(rules, story, fc.integer({ min: 200, max: 3000 }), (all, happenings, tickMs) => {
      const device = deviceWith({ update: [30, 45] });
      const { spans, gaps, messages, end } = live(all, happenings, tickMs, device);
      for (const [at, fields] of all.entries()) {
        const replay = new Replay(fields, device, 0, gaps);
        for (const message of messages) replay.hear(...message);
        replay.advance(end);
        expect(spans[at]).toEqual(replay.spans);
        if (replay.spans[0]?.until) seen.add(fields.condition);
      }
    });
    fc.assert(property, { seed: 18, numRuns: 600 });
    expect(seen.size, 'each condition was raised and cleared').toBe(8);
  });
});

test('many limits on one reading fire as each would by its definition', () => {
  const level = fc.integer({ min: 0, max: 9 });
  const limit = fc.record({ side: fc.constantFrom('above', 'below'), level, hysteresis: fc.nat(3) });
  const property = fc.property(fc.array(limit, { maxLength: 4 }), fc.array(level), (limits, values) => {
    const rules = limits.map(({ side, ...rest }, at) => ({
      ...ruleOf({ ...rest, [side]: rest.level }),
      name: String(at),
    }));
    const [firing, expected] = [new Map(), limits.map(() => false)];
    const watch = new Watch(new RuleSet(rules), { raise() {}, clear() {} }, 0, firing);
    for (const value of values) {
      watch.hear(1, AIR, payloadOf(value));
      for (const [at, { side, level: own, hysteresis }] of limits.entries())
        expected[at] = (side === 'above' ? value - own : own - value) + (expected[at] ? hysteresis : 0) > 0;
      expect(rules.map(({ name }) => firing.has(name))).toEqual(expected);
    }
  });
  fc.assert(property, { seed: 18, numRuns: 300 });
});

test("a device's text becomes one short line", () => {
  const property = fc.property(fc.string({ unit: 'binary', maxLength: 600, size: 'max' }), (text) => {
    const line = oneLine(`a\r\n${text}`);
    expect(line).not.toMatch(/[\p{Cc}\p{Cs}\p{Bidi_Control}\u2028\u2029]/u);
    expect(Array.from(line).length).toBeLessThanOrEqual(101);
  });
  fc.assert(property, { seed: 18 });
});
