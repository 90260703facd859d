import type { Design } from '../design';
import { esphomeFacts, isA } from '../esphome/facts';
import { groupOf, keyIn, type Field } from '../esphome/field';
import { paramsOf } from '../catalogue';
import type { Params } from '../part';
import { idOf } from '../part-builder';
import { Tagged } from '../yaml/writing';
import { firstSettings, type Choice } from './choices';
import { freeId, type NewRule } from './edit-rules';
import { AUTOMATION_SECTIONS } from './find-rules';
import { isSamePlace, THEN, type Rule } from './rule';
import { rulesOf } from './source';
import { withoutBranches } from './step-fields';
import { targetsIn, type Target } from './targets';
import { namesIn, triggerText, wordsOf } from './wording';

export type TriggerChoice = Choice & { rule?: NewRule };

const triggerIn = (field?: Field) => [field, field?.item].find((each) => each?.kind === 'trigger');
const triggersOf = (group: Field) => (group.keys ?? []).filter(triggerIn);

/** Where ESPHome's schema asks for nothing, or cannot say what. */
const FIRST_SETTINGS: Record<string, Params> = {
  on_time: { at: '07:00:00' },
  on_multi_click: { timing: ['ON for at least 1s'] },
  on_value_range: { above: 0 },
  actions: { action: 'run' },
  services: { service: 'run' },
};

/** The commonest first. */
const USUAL = ['on_press', 'on_release', 'on_turn_on', 'on_turn_off', 'on_value_range', 'on_value'];
const rankOf = ({ key }: Field) => (USUAL.includes(key) ? USUAL.indexOf(key) : USUAL.length);

/** On and off say little of a contact, so the picker says what they mean as it is wired. */
function contactWords(design: Design, { id }: Target, trigger: string): string | undefined {
  const part = design.parts.find((each) => each.type === 'gpio_binary_sensor' && idOf(each) === id);
  const { pull, inverted } = part ? paramsOf(part, design.chip) : { pull: 'none', inverted: false };
  if (pull === 'none' || !/^on_(press|release)$/.test(trigger)) return undefined;
  return ((pull === 'up') === inverted) === (trigger === 'on_press')
    ? 'closes, or is pressed'
    : 'opens, or is released';
}

function ownChoices(design: Design): TriggerChoice[] {
  const [names, targets] = [namesIn(design), targetsIn(design)];
  const idOfClass = (wanted?: string) => targets.find((each) => each.id && isA(each.class, wanted))?.id;
  return targets.flatMap((target) =>
    triggersOf(target.group)
      // The API's older name for its actions, of which a file may use only one.
      .filter(({ key }) => key !== ('services' in target.value ? 'actions' : 'services'))
      .toSorted((a, b) => rankOf(a) - rankOf(b))
      .map((field) => {
        const { section, at, isSection, id } = target;
        const { [THEN]: _actions, ...settings } =
          FIRST_SETTINGS[field.key] ?? firstSettings(triggerIn(field)!, idOfClass);
        const entryId = isSection || at ? undefined : design.imported ? new Tagged('!extend', id!) : id;
        return {
          group: isSection || section === 'time' ? 'The board' : 'Parts',
          title: triggerText(target, field.key, names),
          hint: contactWords(design, target, field.key) ?? field.key,
          words: `${field.key} ${section} ${target.platform ?? ''}`,
          // A section in the file would be read as a second part of that kind.
          needs:
            design.imported && isSection && !at
              ? `Needs "${section}:" in the file, in place of the added part`
              : undefined,
          rule: { section, at, id: entryId, trigger: field.key, settings, isSingle: triggerIn(field)!.single },
        };
      }),
  );
}

/** Those of components that the definition does not have, once for each kind of entity. */
function otherChoices(design: Design): TriggerChoice[] {
  const { components } = esphomeFacts();
  const own = new Set(
    targetsIn(design).flatMap(({ section, group }) => triggersOf(group).map(({ key }) => `${section} ${key}`)),
  );
  const choices = [...components.values()].flatMap(({ type, field }) => {
    const [section = ''] = type.split('.');
    const usual = components.get(`${section}.template`)?.field;
    return triggersOf(groupOf(field, {})).flatMap(({ key }) => {
      if (own.has(`${section} ${key}`)) return [];
      const owner = wordsOf(key.startsWith('on_') && usual && keyIn(groupOf(usual, {}), key) ? section : type);
      const title = `${owner}: ${wordsOf(key.replace(/^on_/, ''))}`;
      return { group: 'With another part', title, hint: key, needs: `Add the part first: ${owner}` };
    });
  });
  return [...new Map(choices.map((choice) => [choice.title, choice])).values()];
}

/** What a rule can start on: the definition's own parts, the board and the clock, then all else that ESPHome has. */
export function triggerChoices(design: Design): TriggerChoice[] {
  const own = ownChoices(design);
  const group = 'The board';
  const general: TriggerChoice[] = [
    {
      group,
      title: 'Every so often',
      hint: 'interval',
      words: 'timer repeat seconds minutes',
      rule: { section: 'interval', trigger: '', settings: { interval: '1min' } },
    },
    {
      group,
      title: 'A script, which other rules run',
      hint: 'script',
      rule: { section: 'script', trigger: '', settings: { id: freeId(rulesOf(design).files, 'script') } },
    },
  ];
  if (targetsIn(design).every(({ section }) => section !== 'time')) {
    const rule = { section: 'time', entry: { platform: 'sntp' }, trigger: 'on_time', settings: FIRST_SETTINGS.on_time };
    general.push({
      group,
      title: 'At a time of day',
      hint: 'adds a network clock',
      words: 'on_time schedule day',
      rule,
    });
  }
  const [parts, board] = [own.filter((each) => each.group !== group), own.filter((each) => each.group === group)];
  return [...parts, ...general, ...board, ...otherChoices(design)];
}

/** What ESPHome takes beside a rule's actions, if it knows the trigger. */
export function triggerField(design: Design, rule: Rule): Field | undefined {
  const field = wholeField(design, rule);
  return field && withoutBranches(field);
}

function wholeField(design: Design, { owner, trigger }: Rule): Field | undefined {
  if (AUTOMATION_SECTIONS.includes(owner.section)) return esphomeFacts().components.get(owner.section)?.field;
  const isOwner = ({ at, id, section, isSection }: Target) =>
    (at && isSamePlace(at, owner.at)) || (section === owner.section && (isSection || (id && id === owner.id)));
  const fields = targetsIn(design)
    .filter(isOwner)
    .map(({ group }) => triggerIn(keyIn(group, trigger)));
  return fields.find(Boolean);
}
