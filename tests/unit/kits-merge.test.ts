import fc from 'fast-check';
import { expect, test } from 'vitest';
import { addressSteps } from '@shared/kits/address-steps';
import { columnOf, valueText } from '@shared/kits/difference-text';
import { differences } from '@shared/kits/differences';
import { mergeValues } from '@shared/records/merge';

function merge({ base, here: ours, kit: theirs }, winner = 'ours') {
  const clashes = [];
  const value = mergeValues({ base, ours, theirs }, (clash) => (clashes.push(clash.path.join('.')), clash[winner]));
  return { value, clashes };
}

const { record } = fc.letrec((tie) => ({
  record: fc.dictionary(fc.constantFrom('a', 'b', 'constructor2'), tie('value'), { noNullPrototype: true }),
  value: fc.oneof({ maxDepth: 3 }, fc.nat(2), fc.array(fc.nat(1), { maxLength: 2 }), tie('record')),
}));
const at = (value, path) => path.reduce((inner, key) => inner?.[key], value);

test('a merge is the same from either side, loses no edit without asking, and asks nothing the second time', () => {
  fc.assert(
    fc.property(record, record, record, (base, here, kit) => {
      const { value, clashes } = merge({ base, here, kit });
      const mirrored = merge({ base, here: kit, kit: here }, 'theirs');
      expect([mirrored.value, mirrored.clashes.sort()]).toEqual([value, clashes.sort()]);
      const wasAsked = (path) => clashes.some((clash) => `${path.join('.')}.`.startsWith(`${clash}.`));
      for (const side of [here, kit]) {
        for (const { path, kit: edit } of differences(base, side)) {
          if (!wasAsked(path) && (typeof edit !== 'object' || Array.isArray(edit)))
            expect(at(value, path)).toEqual(edit);
        }
      }
      expect(merge({ base: kit, here: value, kit })).toEqual({ value, clashes: [] });
    }),
    { seed: 1, numRuns: 200 },
  );
});

const parts = (...components) => ({ config: { components } });
const relay = (name, pin, x = 0) => ({ type: 'relay', name, params: { pin }, position: { x, y: 0 } });

test.each([
  ['one removes and one edits another', [relay('b', 2)], [relay('a', 1), relay('b', 3)], [relay('b', 3)], []],
  [
    'both move one',
    [relay('a', 1, 5), relay('b', 2)],
    [relay('a', 4, 9), relay('b', 2)],
    [relay('a', 4, 5), relay('b', 2)],
    [],
  ],
  [
    'one removes what the other edits',
    [relay('a', 1)],
    [relay('a', 1), relay('b', 3)],
    [relay('a', 1)],
    ['config.components.b'],
  ],
  [
    'both add one name',
    [relay('c', 7)],
    [relay('c', 8), relay('d', 9)],
    [relay('c', 7), relay('d', 9)],
    ['config.components.c'],
  ],
])('parts merge by name where %s', (_case, here, kit, result, clashes) => {
  const base = parts(relay('a', 1), relay('b', 2));
  expect(merge({ base, here: parts(...here), kit: parts(...kit) })).toEqual({ value: parts(...result), clashes });
});

test('passwords are hidden wherever they stand, until they are asked for', () => {
  const value = {
    mqttPassword: 'hush1',
    config: { secrets: { ota: 'hush2' } },
    yaml: 'wifi:\n  ssid: shed\n  password: hush3',
  };
  expect(valueText(value, [])).toContain('shed');
  expect(valueText(value, []) + valueText('hush4', ['config', 'secrets', 'ota'])).not.toContain('hush');
  expect(valueText(value, [], { reveal: true }).match(/hush/g)).toHaveLength(3);
});

test('a conflict over a whole record shows the fields that differ, and of a long text the lines around a change', () => {
  const yaml = (word) => Array.from({ length: 40 }, (_, line) => (line === 20 ? word : `line ${line}`)).join('\n');
  const side = (pin, word) => ({ name: 'shed', ...parts(relay('a', pin), relay('b', 2)), yaml: yaml(word) });
  const column = columnOf({ path: [], here: side(1, 'ours'), kit: side(4, 'theirs') }, 'kit');
  expect(column.map(({ text }) => text.trim()).join('|')).toBe(
    'a › pin: 4|yaml:|line 0|…|line 18|line 19|theirs|line 21|line 22|…',
  );
});

test.each(['win32', 'darwin', 'linux'])('on %s, only a plain address or name gets into a command', (system) => {
  const commands = (host, name) =>
    addressSteps(system, { host, port: 1883 }, name)
      .flatMap((step) => step.commands ?? [])
      .join('\n');
  expect(commands('192.168.4.2', 'lan1')).toMatch(/192\.168\.4\.2.*lan1|lan1.*192\.168\.4\.2/);
  expect(commands('bench.local')).toMatch(/name bench/i);
  expect(commands('$(oops).local') + commands('1.2.3.4; oops') + commands('192.168.4.2', '"; oops')).not.toContain(
    'oops',
  );
});
