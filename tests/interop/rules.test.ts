import { expect, test } from 'vitest';
import { checkDesign } from '@shared/definitions/checks/check-design';
import { withPartAdded } from '@shared/definitions/editing';
import { generate } from '@shared/definitions/generate';
import { configAfterReading, importDefinition } from '@shared/definitions/import/importing';
import { ruleAt, withHold, withRuleAdded, withRuleSettings } from '@shared/definitions/rules/edit-rules';
import { withStepAdded, withStepRemoved } from '@shared/definitions/rules/edit-steps';
import { lastingCondition } from '@shared/definitions/rules/hold';
import { findRules } from '@shared/definitions/rules/find-rules';
import { isSamePlace, stepsIn } from '@shared/definitions/rules/rule';
import { rulesOf } from '@shared/definitions/rules/source';
import { stepChoices, withChoiceAdded } from '@shared/definitions/rules/step-choices';
import { settingsFault, stepFault } from '@shared/definitions/rules/step-fields';
import { triggerChoices, triggerField } from '@shared/definitions/rules/trigger-choices';
import { boards, cores, designFrom, designWith, identity, network, part } from '../support/designs';
import { checkWithEsphome } from '../support/esphome-check';

const TYPES = ['gpio_binary_sensor', 'relay', 'dht', 'ledc', 'neopixel', 'nfc', 'cover.time_based', 'sensor.sht4x'];
const withParts = (design) =>
  TYPES.reduce(
    (before, type) => ({
      ...before,
      parts: withPartAdded(before, part(type, type === 'neopixel' ? { effects: ['Pulse'] } : {})),
    }),
    design,
  );

const FILE = `esphome:
  name: file
  on_boot:
    delay: 1s
esp32: {board: esp32dev}
logger:
wifi: {ssid: bench, password: bench-password}
api:
switch:
  platform: template
  name: Valve
  turn_on_action:
  - delay: 1s
binary_sensor:
  - platform: template
    name: Door
    on_press: {then: [delay: 1s]}
`;

const edited = (design, { yaml }) => ({
  ...design,
  yaml,
  parts: design.imported ? configAfterReading(design, yaml).components : design.parts,
});

/** A rule on each trigger that is offered, held where it can be. */
function withEveryTrigger(start) {
  let design = start;
  for (const title of triggerChoices(start).flatMap((choice) => (choice.needs ? [] : choice.title))) {
    const choice = triggerChoices(design).find((each) => each.title === title);
    const { files: added, at } = withRuleAdded(rulesOf(design).files, choice.rule);
    let files = added;
    if (choice.rule.trigger.endsWith('_message') && choice.rule.section === 'mqtt')
      files = withRuleSettings(files, ruleAt(files, at), { topic: 'some/topic' }).files;
    if (lastingCondition(ruleAt(files, at))) files = withHold(files, ruleAt(files, at), '5s');
    design = edited(design, withStepAdded(files, ruleAt(files, at).body, 0, { 'logger.log': title }).files);
  }
  return design;
}

/** Each step that is offered for what the design has, unless its form still asks for something. */
function withEveryStep(design) {
  const asking = [];
  let { files } = withRuleAdded(rulesOf(design).files, { section: 'script', trigger: '', settings: { id: 'all' } });
  const body = () => findRules(files).find(({ owner }) => owner.id === 'all').body;
  files = withStepAdded(files, body(), 0, { wait_until: [] }).files;
  for (const kind of ['condition', 'action'])
    for (const choice of stepChoices(design, kind).filter(({ group }) => group !== 'With another part')) {
      const branch = kind === 'action' ? body() : body().steps[0].branches[0];
      const added = withChoiceAdded(files, design, branch, branch.steps.length, choice);
      files = added.files;
      const step = stepsIn(body()).find(({ at }) => isSamePlace(at, added.at));
      const test = step.branches.find((each) => each.kind === 'condition');
      if (stepFault(step)) asking.push(step.name);
      if (stepFault(step)) files = withStepRemoved(files, step);
      else if (test) files = withStepAdded(files, test, 0, { lambda: 'return true;' }).files;
    }
  return { design: edited(design, files), asking };
}

test('ESPHome accepts a rule on every trigger that the editor offers, and every step', async () => {
  const drawn = withParts(designWith(network()));
  const imported = withParts(designFrom(importDefinition('file', FILE, boards, cores)));
  const { design: stepped, asking } = withEveryStep(drawn);
  const designs = [withEveryTrigger(drawn), withEveryTrigger(imported), stepped];

  const counts = designs.map((design) => rulesOf(design).rules.flatMap(({ body }) => stepsIn(body)).length);
  expect(Math.min(...counts)).toBeGreaterThan(50);
  expect(asking.length).toBeLessThan(counts[2] / 5);
  for (const design of designs) {
    expect(checkDesign(design).filter(({ at }) => at)).toEqual([]);
    expect(
      rulesOf(design).rules.flatMap((rule) => settingsFault(triggerField(design, rule), rule.settings) ?? []),
    ).toEqual([]);
  }
  const results = await checkWithEsphome(
    designs.map((design) => generate(design, identity)),
    { generate: true },
  );
  for (const { config, log, cpp } of results) {
    expect.soft(config, log).not.toBeNull();
    // Only a twin's firmware reports its steps.
    expect.soft(cpp ?? '').not.toContain('wirebench_twin');
  }
});
