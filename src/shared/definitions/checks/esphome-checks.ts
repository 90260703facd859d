import { componentOf, isKnownType } from '../catalogue';
import type { EsphomeComponent } from '../component';
import type { Design } from '../design';
import { openReferences, unmetNeeds, withPartCompleted } from '../esphome/completing';
import { esphomeFacts, isA } from '../esphome/facts';
import { settingFaults } from '../esphome/esphome-component';
import { isAutomation, isMapping, keyIn, valueIn, withValueAt, type Setting } from '../esphome/field';
import { isOpen } from '../esphome/filling';
import { labelOfPath } from '../esphome/labels';
import { starterOf } from '../esphome/providers';
import { surroundingsOf } from '../esphome/surroundings';
import { gpioIn } from '../import/source';
import type { Part } from '../part';
import { tagFaults, type Fault } from '../esphome/faults';
import { readingFaults } from '../readings/readings';
import { searchComponents } from '../search-components';
import { importedEntryOf } from '../wiring';
import type { Problem } from './problem';
import { COMMON_BAUD_RATE, serialDefaults } from '../esphome/buses';
import { CAVEATS } from '../esphome/usual-settings';

/** The settings with no default that still have the value which a new part is given to begin with. */
function standIns({ chip }: Design, part: Part, { esphome, found, bus }: EsphomeComponent): string[] {
  const starter = starterOf(esphome, chip);
  const isStandIn = ({ field, value, path }: Setting) =>
    value !== undefined &&
    typeof value !== 'object' &&
    field.default === undefined &&
    !isOpen(value) &&
    value === valueIn(starter, path) &&
    !isAutomation(field);
  const lacksRate =
    bus?.bus.isSerial && !serialDefaults(esphome).baud_rate && !valueIn(part.params, ['uart', 'baud_rate']);
  return [
    ...found.filter(isStandIn).map(({ path, value }) => `${labelOfPath(path)} (${String(value)})`),
    ...(lacksRate ? [`Baud rate (${COMMON_BAUD_RATE})`] : []),
  ];
}

/** A line of a bus is only a GPIO. Anything more in it would be dropped without a word. */
function busLineFaults({ board, chip }: Design, { params }: Part, { bus, esphome }: EsphomeComponent): Fault[] {
  return Object.keys(bus?.bus.pins(esphome) ?? {}).flatMap((line) => {
    const pin = params[line];
    const isNamed = board.ports.some((port) => port.name.toLowerCase() === String(pin).toLowerCase());
    const isPlain = gpioIn(pin, chip) !== undefined && (!isMapping(pin) || Object.keys(pin).length === 1);
    if (pin == null || isNamed || isPlain) return [];
    const message = `Must be a pin of the board, such as 4 or GPIO4. For more than that, add the ${bus!.bus.label} bus as a part`;
    return { path: [line], message };
  });
}

/** Why a part cannot be saved: a type that there is not, or a value that ESPHome is sure to refuse. */
export function refusalsOf(design: Design, part: Part): Fault[] {
  const component = componentOf(part);
  if (!component.esphome) {
    const faults = part.origin ? [] : readingFaults(design, part).filter(({ isMissing }) => !isMissing);
    return faults.map(({ path, message }) => ({ path: ['params', ...path], message }));
  }
  if (!isKnownType(part.type) && !part.origin) {
    const like = searchComponents(part.type.split('.').at(-1)!)
      .slice(0, 5)
      .map(({ type }) => type);
    const hint = like.length > 0 ? `Perhaps ${like.join(', ')}` : 'GET devicecomponents lists the types';
    return [{ path: ['type'], message: `There is no component "${part.type}". ${hint}.` }];
  }
  const asRead = importedEntryOf(design, part)?.part.params;
  return [
    ...busLineFaults(design, part, component),
    ...settingFaults(component, part.params),
    ...tagFaults(part.params),
  ]
    .filter(
      ({ isMissing, path }) =>
        !isMissing && !(asRead && JSON.stringify(valueIn(asRead, path)) === JSON.stringify(valueIn(part.params, path))),
    )
    .map(({ path, message }) => ({ path: ['params', ...path], message }));
}

/** What one of ESPHome's parts lacks or has wrong, as far as its schema tells. An imported file's are ESPHome's to judge. */
export function checkEsphomePart(design: Design, index: number): Problem[] {
  const part = design.parts[index]!;
  const component = componentOf(part);
  if (!component.esphome || part.origin) return [];
  const { esphome, found, field } = component;
  const problems: Problem[] = [];
  const error = (rule: string, message: string, more?: Partial<Problem>) =>
    problems.push({ rule, severity: 'error', message, ...more });
  const completing = (label: string, params = part.params) => ({
    mend: {
      label,
      apply: () => withPartCompleted({ ...design, parts: design.parts.with(index, { ...part, params }) }, index),
    },
  });

  if (!esphomeFacts().components.has(esphome.type))
    return [
      {
        rule: 'unknown-part',
        severity: 'warning',
        message: `ESPHome ${esphomeFacts().version} has no ${esphome.type}, so its settings are not checked.`,
      },
    ];
  if (esphome.arduino && design.chip.variant && !/arduino/i.test(design.sdk))
    error('needs-arduino', 'On an ESP32 it needs the Arduino framework. Choose that SDK for the definition.');
  for (const { path, message } of settingFaults(component, part.params)) {
    if (
      !keyIn(field, String(path[0])) ||
      valueIn(part.params, path) !== undefined ||
      !openReferences(component).some((open) => open.path.join() === path.join())
    )
      error('parameter', path.length > 0 ? `${labelOfPath(path)}: ${message}.` : `${message}.`, {
        param: path.join('.'),
      });
  }
  for (const { value, path, field: file } of found)
    if (
      file.kind === 'file' &&
      typeof value === 'string' &&
      /^[^:]+\.\w+$/.test(value) &&
      !Object.hasOwn(design.files, value)
    )
      error('missing-file', `${labelOfPath(path)}: the definition has no file ${value}. Choose it.`, {
        param: path.join('.'),
      });

  const { ids, types, hasClass, isPartlyUnseen } = surroundingsOf(design);
  for (const { path, field: reference } of openReferences(component)) {
    if (!reference.generated)
      error('needs-part', `${labelOfPath(path)}: choose the part that it uses.`, completing('Add one'));
    else if (!hasClass(reference.class) && !isPartlyUnseen)
      error('needs-part', `It needs a ${labelOfPath(path).replace(/ ID$/, '')} part.`, completing('Add it'));
  }
  for (const { field: reference, value, path } of isPartlyUnseen ? [] : found) {
    if (reference.kind !== 'ref' || typeof value !== 'string' || value.includes('$')) continue;
    const named = ids.find(({ id }) => id === value);
    if (!named && !design.yaml.includes(value))
      error('no-such-part', `${labelOfPath(path)}: nothing here has the id ${value}. Choose another.`, {
        param: path.join('.'),
        ...completing(
          reference.required || reference.generated ? 'Replace it' : 'Leave it out',
          withValueAt(part.params, path, undefined),
        ),
      });
    else if (named && !isA(named.class, reference.class) && named.class.includes('::') && !reference.loose)
      problems.push({
        rule: 'wrong-kind',
        severity: 'warning',
        message: `${labelOfPath(path)}: ${value} does not seem to be of the kind that it takes.`,
      });
  }
  for (const type of unmetNeeds(design, component))
    error('needs-part', `It needs a ${labelOfPath([type])} part.`, completing('Add it'));
  for (const type of esphome.conflicts ?? [])
    if (types.has(type))
      error('conflict', `ESPHome does not take it together with ${labelOfPath([type])}. Remove one of them.`);

  for (const [kinds, message] of CAVEATS)
    if (kinds.test(esphome.type))
      problems.push({
        rule: 'caveat',
        key: 'caveat',
        severity: 'warning',
        message,
        acknowledged: part.acknowledged?.includes('caveat'),
      });

  const asked = standIns(design, part, component);
  if (asked.length > 0) {
    const message = `${asked.length === 1 ? 'This has' : 'These have'} no default, so check what was filled in: ${asked.join(', ')}.`;
    problems.push({
      rule: 'stand-in',
      key: 'stand-in',
      severity: 'warning',
      message,
      acknowledged: part.acknowledged?.includes('stand-in'),
    });
  }
  return problems;
}
