/* oxlint-disable unicorn/no-thenable -- ESPHome's key */
import fc from 'fast-check';
import { dump } from 'js-yaml';
import { describe, expect, test } from 'vitest';
import { checkDesign } from '@shared/definitions/checks/check-design';
import { withPartRenamed } from '@shared/definitions/editing';
import { generate } from '@shared/definitions/generate';
import { importDefinition } from '@shared/definitions/import/importing';
import { readSource } from '@shared/definitions/import/source';
import {
  ruleAt,
  withHold,
  withRuleAdded,
  withRuleRemoved,
  withRuleSettings,
  withTriggerChanged,
} from '@shared/definitions/rules/edit-rules';
import {
  canMove,
  withStepAdded,
  withStepMoved,
  withStepRemoved,
  withStepSettings,
  withStepText,
} from '@shared/definitions/rules/edit-steps';
import { findRules, settingsOf } from '@shared/definitions/rules/find-rules';
import { firingKeys, stepsToWatch } from '@shared/definitions/rules/firings';
import { branchesIn, isSamePlace, stepsIn } from '@shared/definitions/rules/rule';
import { lambda, Tagged } from '@shared/definitions/yaml/writing';
import { boards, cores, designFrom, designWith, identity, network, part, starterDesigns } from '../support/designs';

const filesOf = (yaml, files = {}) => ({ yaml, files });
const rulesIn = (yaml, files) => findRules(filesOf(yaml, files));
const outline = ({ steps }) =>
  steps
    .map(({ name, branches }) => (name || '?') + branches.map((each) => ` ${each.key}(${outline(each)})`).join(''))
    .join(', ');
const summary = ({ owner, trigger, hold, body }) =>
  `${owner.id ?? owner.name ?? owner.section} ${trigger}${hold ? ` for ${hold}` : ''}: ${outline(body)}`;
const imported = (yaml, added = []) => {
  const definition = importDefinition('file', yaml, boards, cores);
  definition.config.components.push(...added);
  return designFrom(definition);
};
const HEAD = 'esphome: {name: file}\nesp32: {board: esp32dev}\n';

describe('reading', () => {
  test('finds each way of writing an automation, and keeps whole what is none', () => {
    const yaml = `
.shared: &flash
  - light.toggle: lamp
esphome:
  on_boot: { priority: 600, then: { lambda: !lambda "x();" } }
api:
  actions: [{ action: go, then: [dfplayer.stop] }]
interval: { interval: 1s, then: *flash }
script:
  - id: run
    then:
      - while: { condition: api.connected, then: { repeat: { count: 2, then: [delay: 1s] } } }
      - wait_until: [wifi.connected: , not: { for: { time: 1s, condition: { or: [lambda: a, lambda: b] } } }]
      - if: { any: [lambda: a], else: [delay: 1s] }
      - http_request.get: { url: a, on_response: { then: [delay: 1s] } }
      - { delay: 1s, lambda: two }
      - if: !include test.yaml
time: [{ platform: sntp, on_time: [{ hours: 1, then: [] }, { hours: 2, then: !include night.yaml }] }]
sensor:
  - platform: dht
    filters: [lambda: return x;]
    eco_mode: { name: Eco }
    temperature: { name: Air, on_value: { component.update: screen } }
climate: [{ platform: thermostat, id: heat, default_mode: HEAT, heat_mode: [delay: 1s], idle_action: [delay: 1s] }]
packages: { more: !include more.yaml }
`;
    const files = { 'more.yaml': 'switch: !include list.yaml', 'list.yaml': '- id: a\n  on_turn_on: [delay: 1s]' };
    expect(rulesIn(yaml, files).map(summary)).toEqual([
      'esphome on_boot: lambda',
      'api actions: dfplayer.stop',
      'interval : light.toggle',
      'run : while condition(api.connected) then(repeat then(delay)), ' +
        'wait_until (wifi.connected, not (for condition(or (lambda, lambda)))), ' +
        'if any(lambda) then() else(delay), http_request.get on_response(delay), ?, ?',
      'time on_time: ',
      'time on_time: ?',
      'Air on_value: component.update',
      'heat heat_mode: delay',
      'heat idle_action: delay',
      'a on_turn_on: delay',
    ]);
  });

  test('the starters have rules, and no problem with them', () => {
    expect(starterDesigns.flatMap(findRules).length).toBeGreaterThan(3);
    expect(starterDesigns.flatMap(checkDesign).filter(({ at }) => at)).toEqual([]);
  });
});

describe('editing', () => {
  const FLOAT = { section: 'binary_sensor', id: 'part_float', trigger: 'on_release' };

  test('a rule is added after the comments, held, and removed without a trace', () => {
    const added = withRuleAdded(filesOf('# Mine\nlogger:\n'), FLOAT);
    const held = withHold(added.files, ruleAt(added.files, added.at), '5s');
    const { files } = withStepAdded(held, ruleAt(held, added.at).body, 0, { 'switch.turn_off': 'part_pump' });
    expect(findRules(files).map(summary)).toEqual(['part_float on_release for 5s: switch.turn_off']);
    expect(withRuleRemoved(files, findRules(files)[0]).yaml).toBe('# Mine\nlogger:\n');
    expect(withRuleAdded(filesOf('# Only this\n'), FLOAT).files.yaml).toMatch(/^# Only this\nbinary_sensor:/);
  });

  test('a hold gives its entity an id, follows its bounds, and goes when a bound becomes code', () => {
    let files = filesOf(
      'sensor:\n- name: Tank °C\n  on_value_range:\n    above: 60\n    then:\n    - delay: 1s # wait\n',
    );
    files = withHold(files, findRules(files)[0], '2min');
    files = withRuleSettings(files, findRules(files)[0], { below: 5 }).files;
    expect(findRules(files).map(summary)).toEqual(['the_tank_c on_value_range for 2min: delay']);
    expect(files.yaml).not.toContain('above');
    files = withRuleSettings(files, findRules(files)[0], { below: lambda('return 1;') }).files;
    expect(findRules(files).map(summary)).toEqual(['the_tank_c on_value_range: delay']);
    expect(files.yaml).toContain('# wait');
  });

  test('a step under an anchor changes in one rule only', () => {
    const files = filesOf('button:\n  - on_press: &both\n      - delay: 1s\n  - on_press: *both\n');
    for (const index of [0, 1]) {
      const edited = withStepSettings(files, findRules(files)[index].body.steps[0], '2s');
      expect(findRules(edited).map(({ body }) => body.steps[0].value)).toEqual(['1s', '1s'].with(index, '2s'));
    }
  });

  test('a rule in an included list is edited there, with its comments', () => {
    const files = filesOf('switch: !include list.yaml', {
      'list.yaml': '# Pumps\n- id: a\n  on_turn_on:\n    delay: 1s\n',
    });
    expect(withStepAdded(files, findRules(files)[0].body, 0, { delay: '2s' }).files).toEqual(
      filesOf(files.yaml, { 'list.yaml': '# Pumps\n- id: a\n  on_turn_on:\n    - delay: 2s\n    - delay: 1s\n' }),
    );
  });

  test('typed YAML takes the place of one step, and a mistake in it is named', () => {
    const files = filesOf('button:\n  on_press:\n    - !include a.yaml\n');
    const type = (text) => withStepText(files, findRules(files)[0].body.steps[0], text).yaml;
    expect(type('my.action: # why\n  key: !secret k')).toBe(
      'button:\n  on_press:\n    - my.action: # why\n        key: !secret k\n',
    );
    expect(() => type('a: [')).toThrow('YAML error at line');
    expect(() => type('- delay: 1s')).toThrow('without a dash');
    expect(() => type('# nothing')).toThrow('Type one action');
  });

  const listOrLone = (item) =>
    fc
      .tuple(fc.array(item, { maxLength: 3 }), fc.boolean())
      .map(([items, lone]) => (lone && items.length === 1 ? items[0] : items));
  const { action } = fc.letrec((tie) => ({
    condition: fc.oneof(
      { maxDepth: 2 },
      fc.constantFrom({ 'switch.is_on': 'a' }, { 'api.connected': null }, { lambda: 'return a;' }),
      fc.record({ or: listOrLone(tie('condition')) }, { noNullPrototype: true }),
    ),
    action: fc.oneof(
      { maxDepth: 2 },
      fc.constantFrom({ delay: '1s' }, { lambda: 'a();\n\n  b(); # c' }, { 'light.turn_on': { id: 'a', red: '5%' } }),
      fc
        .tuple(listOrLone(tie('condition')), listOrLone(tie('action')))
        .map(([condition, then]) => ({ if: { condition, then } })),
      listOrLone(tie('condition')).map((wait_until) => ({ wait_until })),
    ),
  }));
  const actions = listOrLone(action);
  const automation = actions.map((then) => ({ then }));
  const trigger = fc.oneof(actions, automation, fc.array(automation, { minLength: 1, maxLength: 2 }));
  const [BEFORE, AFTER] = ['# top\nlogger:   {level: "INFO"}\n\n', "\nswitch:\n-   id: 'a'   # kept\n"];
  const source = fc
    .tuple(trigger, trigger, fc.constantFrom(-1, -1, -1, 3, 5), fc.boolean(), fc.constantFrom('\n', '\r\n'))
    .map(([on_press, on_release, flowLevel, seqNoIndent, newline]) => {
      const text = dump(
        { binary_sensor: [{ id: 'key', on_press, on_release }] },
        { flowLevel, seqNoIndent, noRefs: true, lineWidth: -1 },
      );
      let count = 0;
      const remarked = text.replace(/^ *(- )?(delay: 1s|red: 5%)$/gm, (line) => `${line} # note ${count++}.`);
      return (BEFORE + remarked + AFTER).replaceAll('\n', newline);
    });

  /** A rule as plain lists, on which the same edit is made by hand. */
  const modelOf = (files) => {
    const lists = new Map();
    const listOf = (branch) => {
      const steps = branch.steps.map((step) => ({
        name: step.name,
        settings: settingsOf(step),
        inner: step.branches.map(listOf),
      }));
      lists.set(branch, steps);
      return steps;
    };
    const rules = findRules(files);
    const model = rules.map(({ trigger: on, hold, settings, body }) => ({ on, hold, settings, steps: listOf(body) }));
    return { rules, lists, model };
  };

  test('any edit reads back as meant, changes only its own range, and keeps the comments of what stays', () => {
    const EDITS = ['add', 'remove', 'set', 'move', 'hold', 'rule', 'drop', 'settings', 'trigger'];
    const edits = fc.array(fc.tuple(fc.constantFrom(...EDITS), fc.nat(), fc.nat(), fc.nat()), {
      minLength: 1,
      maxLength: 4,
    });
    const property = fc.property(source, edits, (yaml, chosen) => {
      let files = filesOf(yaml);
      for (const [edit, a, b, c] of chosen) {
        const { rules, lists, model } = modelOf(files);
        if (rules.length === 0) return;
        const [at, rule] = [a % rules.length, rules[a % rules.length]];
        const branches = rules.flatMap(({ body }) => branchesIn(body));
        const branch = branches[b % branches.length];
        const index = c % (branch.steps.length + 1);
        const steps = stepsIn(rule.body);
        const step = steps[c % steps.length];
        const home = branches.find((each) => each.steps.includes(step));
        const own = home && lists.get(home)[home.steps.indexOf(step)];
        const before = files.yaml;
        const wanted = { section: 'binary_sensor', id: 'key', trigger: 'on_release' };

        if (edit === 'add') {
          const added = withStepAdded(files, branch, index, { lambda: 'new();\nlines();' });
          lists.get(branch).splice(index, 0, { name: 'lambda', settings: 'new();\nlines();', inner: [] });
          files = added.files;
          const made = findRules(files).flatMap(({ body }) => stepsIn(body));
          expect(made.find((each) => isSamePlace(each.at, added.at)).value).toBe('new();\nlines();');
        } else if (edit === 'remove' && step) {
          files = withStepRemoved(files, step);
          lists.get(home).splice(lists.get(home).indexOf(own), 1);
        } else if (edit === 'set' && step && step.name !== 'or') {
          own.settings =
            step.branches.length > 0 ? { timeout: '3s' } : { id: 'b: #', red: '5%', blue: lambda('return 1;') };
          files = withStepSettings(files, step, own.settings);
        } else if (edit === 'move' && step && canMove(step, branch)) {
          files = withStepMoved(files, step, branch, index).files;
          lists.get(branch).splice(index, 0, { ...own });
          lists.get(home).splice(lists.get(home).indexOf(own), 1);
        } else if (edit === 'hold') {
          model[at].hold = rule.hold && b % 2 ? undefined : `${b}s`;
          files = withHold(files, rule, model[at].hold);
        } else if (edit === 'settings') {
          model[at].settings = { priority: b };
          files = withRuleSettings(files, rule, { priority: b }).files;
        } else if (edit === 'rule') {
          files = withRuleAdded(files, wanted).files;
          model.push({ on: 'on_release', settings: {}, steps: [] });
        } else if (edit === 'drop') {
          files = withRuleRemoved(files, rule);
          model.splice(at, 1);
        } else if (edit === 'trigger') {
          files = withTriggerChanged(files, rule, wanted).files;
          model.push({ ...model.splice(at, 1)[0], on: 'on_release', settings: {} });
        }

        expect(modelOf(files).model).toEqual(model);
        const lines = files.yaml.replaceAll('\r\n', '\n');
        expect([lines.slice(0, BEFORE.length), lines.slice(-AFTER.length)]).toEqual([BEFORE, AFTER]);
        expect(files.yaml).not.toMatch(yaml.includes('\r') ? /[^\r]\n/ : /\r/);
        const untouched = /on_release:[^]*/.exec(before)?.[0];
        if (rule.trigger === 'on_press' && ['remove', 'set', 'hold', 'settings'].includes(edit) && untouched)
          expect(files.yaml.endsWith(untouched)).toBe(true);
        // Brackets have no place for a comment.
        const mayLose = ['remove', 'drop', 'set'].includes(edit) || /[[{][^\]}]/.test(before);
        if (!mayLose)
          expect(files.yaml.match(/# note \d+/g)?.toSorted()).toEqual(before.match(/# note \d+/g)?.toSorted());
      }
    });
    fc.assert(property, { seed: 15, numRuns: 150 });
  });
});

describe('in the configuration', () => {
  const parts = [
    ...network(),
    part('ledc', { pin: 4 }, 'fan'),
    part('dht', { pin: 18 }, 'air'),
    part('nfc', { sda: 21, scl: 22 }),
  ];
  const written = (tag) => `
number:
  - id: ${tag}part_fan_level
    set_action:
      - then: [delay: 1s]
sensor:
  - id: ${tag}part_air_humidity
    on_value: { delay: 2s }
pn532_i2c:
  - id: ${tag}part_nfc
    on_tag: [then: [text_sensor.template.publish: { id: part_nfc_tag, state: mine }]]
`;

  test.each([
    ['drawn', () => designWith(parts, { yaml: written('') })],
    ['added to an imported file', () => imported(HEAD + written('!extend '), parts)],
  ])('a rule on a part that is %s joins what the part does, and a twin watches only the rule', (_, make) => {
    const design = make();
    const built = generate(design, identity);
    expect(checkDesign(design).filter(({ at }) => at)).toEqual([]);
    expect(
      findRules(built)
        .map(summary)
        .filter((text) => text.startsWith('part_'))
        .toSorted(),
    ).toEqual([
      'part_air_humidity on_value: delay',
      'part_fan_level set_action: output.set_level, delay',
      'part_nfc on_tag: text_sensor.template.publish',
      'part_nfc on_tag: text_sensor.template.publish',
      'part_nfc on_tag_removed: text_sensor.template.publish',
    ]);
    expect(readSource(built.yaml).config.sensor).toHaveLength(1);

    const watched = stepsToWatch(design, built);
    const lines = built.yaml.split('\n');
    expect(watched.flatMap(({ keys }) => keys)).toEqual([...firingKeys(findRules(design)).values()]);
    expect(watched.map(({ line, column }) => lines[line].slice(column))).toEqual([
      expect.stringMatching(/^delay: 1s/),
      expect.stringMatching(/^delay: 2s/),
      expect.stringContaining('state: mine'),
    ]);
  });

  test('an entry for a rule goes into a section that is included, but not into a package', () => {
    const files = { 'sensors.yaml': '- {platform: uptime, id: up}\n', 'common.yaml': 'interval: []\n' };
    const start = { yaml: `${HEAD}sensor: !include sensors.yaml\npackages: [!include common.yaml]\n`, files };
    const id = new Tagged('!extend', 'part_air_humidity');
    const timed = withRuleAdded(start, { section: 'interval', trigger: '', settings: { interval: '1s' } });
    const added = withRuleAdded(timed.files, { section: 'sensor', id, trigger: 'on_value' });
    expect([timed.at.path, added.at.path]).toEqual(['', 'sensors.yaml']);
    const built = generate({ ...imported(added.files.yaml, parts), files: added.files.files }, identity);
    const { owner } = findRules(built).find(({ trigger }) => trigger === 'on_value');
    expect(owner).toMatchObject({ platform: 'dht', name: 'air humidity', isExtension: false });
    expect(built.yaml).not.toContain('dht');
  });

  const yaml = `binary_sensor:
  - id: part_float
    on_press:
      - switch.turn_on: part_pump
      - lambda: id(part_pump).turn_off(); id(wifi_wificomponent_id); // not id(other)
      - logger.log: part_of_it
      - if: { condition: [], then: [] }
`;
  const [float, pump] = [part('gpio_binary_sensor', { pin: 18 }, 'float'), part('relay', { pin: 26 }, 'pump')];
  const problemsOf = (design) => checkDesign(design).flatMap(({ at, rule }) => (at ? `${rule} ${at.keys.at(-1)}` : []));

  test('a rule follows a rename, and says so when a part of its own is gone', () => {
    const design = designWith([float, pump], { yaml });
    expect(problemsOf({ ...design, ...withPartRenamed(design, 1, 'well pump') })).toEqual(['rule-no-condition 3']);
    expect(problemsOf({ ...design, parts: [pump] })).toEqual(['rule-lost-trigger on_press', 'rule-no-condition 3']);
    expect(problemsOf({ ...design, parts: [float] })).toEqual([
      'rule-unknown-id 0',
      'rule-unknown-id 1',
      'rule-no-condition 3',
    ]);
  });

  test('so does a rule in an imported file, unless a package may declare the id', () => {
    const file = `${HEAD}switch: [{platform: gpio, pin: 4, id: pump}]\ninterval: [{interval: 1s, then: [switch.toggle: pump]}]\n`;
    expect(problemsOf(imported(file))).toEqual([]);
    expect(problemsOf({ ...imported(file), parts: [] })).toEqual(['rule-unknown-id 0']);
    expect(problemsOf({ ...imported(`${file}packages: {a: github://a/b/c.yaml}\n`), parts: [] })).toEqual([]);
  });
});
