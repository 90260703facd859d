import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { checkSchema } from '@shared/checks/check';
import { meets } from '@shared/checks/expectation';
import { Recorder } from '@shared/checks/recorder';
import { generate } from '@shared/definitions/generate';
import { inputValueOf, textOfInput } from '@shared/twins/input-value';
import { sourceLineOf } from '@shared/twins/source-line';
import { designWith, identity, network, part } from '../support/designs';

const seeded = { seed: 12, numRuns: 200 };

describe('an expectation', () => {
  test.each([
    ['ON', 'ON', true],
    ['on', 'ON', true],
    ['ON', 'OFF', false],
    ['30', '30.000000', true],
    ['20.1', '20.100000', true],
    ['1234.56', '1234.560059', true],
    ['30', '30.5', false],
    ['12345678901', '12345678902', false],
    ['0', '', false],
    ['', '', true],
    ['3.5..4', '4.00', true],
    ['3.5 .. 4', '4.01', false],
    ['-10..-2', '-5.5', true],
    ['5..', '1e3', true],
    ['..5', 'nan', false],
    ['nan', 'nan', true],
    ['*', '0', true],
    ['*', 'nan', false],
    ['{"color": {"r": "250.."}}', '{"state":"ON","color":{"r":255,"g":0}}', true],
    ['{"color": {"b": 0}}', '{"color":{"r":255}}', false],
    ['{"voltage": [3.7]}', '{"voltage":[3.7]}', true],
    ['{"state": "ON"}', 'ON', false],
    ['{"constructor": "*"}', '{}', false],
  ])('%s on %s is %s', (expected, payload, verdict) => expect(meets(expected, payload)).toBe(verdict));

  test('is met by the payload that it was recorded from', () => {
    const payloads = fc.oneof(
      fc.string(),
      fc.json(),
      fc.float({ noNaN: true }).map((value) => value.toFixed(6)),
    );
    fc.assert(
      fc.property(payloads, (payload) => meets(payload, payload)),
      seeded,
    );
  });
});

describe("an input's value", () => {
  const read = (kind, value) => inputValueOf([{ endpoint: 'at', kind }], 'at', value);

  test.each([
    ['binary', 'on', true],
    ['binary', 0, false],
    ['number', ' -2e3 ', -2000],
    ['number', '1,5', 1.5],
    ['number', 'NaN', null],
    ['tag', '04:a2:3b', '04-A2-3B'],
    ['tag', null, ''],
    ['clock', '7:05', '7:05'],
    ['text', ' a ', ' a '],
  ])('of kind %s reads %j as %j', (kind, given, value) => {
    expect(read(kind, given)).toBe(value);
    expect(read(kind, textOfInput(value))).toBe(value);
  });

  test.each([
    ['binary', 'maybe'],
    ['number', ''],
    ['number', '1,500'],
    ['number', '1e99'],
    ['number', '0x10'],
    ['number', true],
    ['tag', '04-A'],
    ['clock', '24:00'],
    ['text', 'x'.repeat(256)],
  ])('of kind %s refuses %j, and says what it takes', (kind, given) => {
    expect(() => read(kind, given)).toThrow(/^at takes /);
  });
});

test('a line of generated YAML leads back to the hand-written line, however that is laid out', () => {
  const statement = fc.constantFrom('a();', 'b();', '');
  const lambda = fc.record({ lines: fc.array(statement, { maxLength: 3 }), style: fc.nat(2), gap: fc.nat(2) });
  fc.assert(
    fc.property(fc.array(lambda, { minLength: 1, maxLength: 5 }), fc.nat(), (lambdas, pick) => {
      const written = lambdas.map(({ lines, style, gap }) => {
        const forms = [
          `- lambda: |-\n${['first();', ...lines, 'mark();'].map((line) => `          ${line}`).join('\n')}`,
          '- lambda: "mark();"',
          '- {lambda: !lambda mark();}',
        ];
        return `${'      # a comment\n'.repeat(gap)}      ${forms[style]}`;
      });
      const yaml = `switch:\n  - id: part_relay\n    on_turn_on:\n${written.join('\n')}\n`;
      const generated = generate(designWith([...network(), part('relay', { pin: 4 })], { yaml }), identity).yaml;
      const marks = (text) => text.split('\n').flatMap((line, at) => (line.includes('mark();') ? at + 1 : []));
      const which = pick % lambdas.length;
      expect(sourceLineOf(generated, marks(generated)[which], yaml)).toBe(marks(yaml)[which]);
    }),
    { ...seeded, numRuns: 60 },
  );
});

test('a recording keeps actions, their effects and a long press, and nothing that merely goes on', () => {
  const recorder = new Recorder(new Map([['sensor/level/state', '1']]));
  recorder.hear('sensor/clock/state', '1', 0);
  recorder.set('binary_sensor/button/state', 'ON', 100);
  for (const [endpoint, value] of [
    ['sensor/level/state', '1'],
    ['keepalive', '{}'],
    ['sensor/speed/state', '5'],
    ['switch/relay/state', 'ON'],
    ['switch/relay/state', 'OFF'],
    ['sensor/speed/state', '9'],
  ])
    recorder.hear(endpoint, value, 200);
  recorder.set('binary_sensor/button/state', 'OFF', 2600);
  recorder.hear('sensor/speed/state', '0', 60_000);
  recorder.hear('switch/relay/command', 'ON', 61_000);
  expect(recorder.steps.map((step) => Object.values(step).join(' '))).toEqual([
    'set binary_sensor/button/state ON',
    'expect switch/relay/state ON 5',
    'expect switch/relay/state OFF 5',
    'expect sensor/speed/state 9 5',
    'wait 2.5',
    'set binary_sensor/button/state OFF',
    'send switch/relay/command ON',
  ]);
  expect(checkSchema.safeParse({ name: 'Recorded', steps: recorder.steps }).success).toBe(true);
});
