import { componentOf, findComponent, paramsOf, runsOn } from '../catalogue';
import type { Design } from '../design';
import { topicsIn } from '../import/device-copy';
import { Places } from '../import/places';
import { readSource } from '../import/source';
import { freeName, nameOf, type Part } from '../part';
import { canEdit, withParams } from '../wiring';
import type { Problem } from './problem';
import { hasMqttBesideParts, networkOf, usesOurBroker } from '../network';
import { endpointUnder } from '../../links/mqtt-topics';

const adding = ({ parts }: Design, type: string) => ({
  label: `Add ${findComponent(type)!.label}`,
  apply: () => [...parts, { type, name: freeName(type, type, parts), params: {} }],
});

/** Whether the design has it, or may get it from YAML that cannot be seen from here. */
function mayHave(design: Design, type: string): boolean {
  const { parts, yaml, imported } = design;
  if (parts.some((part) => part.type === type)) return true;
  if (type === 'mqtt') return hasMqttBesideParts(design, new Places(design));
  const { config } = readSource(yaml);
  return (type === 'wifi' ? ['ethernet', 'packages', '<<'] : [])
    .concat(imported ? [] : type)
    .some((key) => key in config);
}

export function checkParts(design: Design): Problem[] {
  const problems: Problem[] = design.parts.flatMap((part, index) =>
    checkPart(design, part, index).map((problem) => ({ ...problem, part: index })),
  );
  if (!mayHave(design, 'mqtt') && !problems.some(({ mend }) => mend?.label === 'Add MQTT')) {
    const message = 'Without MQTT, Wirebench cannot watch or control the device.';
    problems.push({ rule: 'no-mqtt', severity: 'warning', message, mend: adding(design, 'mqtt') });
  }
  return [...problems, ...checkTopics(design)];
}

function checkTopics(design: Design): Problem[] {
  const places = new Places(design);
  const network = networkOf(design, places);
  if (!design.imported || !usesOurBroker(network)) return [];
  const outside = topicsIn(places).find(
    ({ topic }) => endpointUnder(network.prefix, topic) === undefined && !topic.includes('$'),
  );
  if (!outside) return [];
  const message = `The topic ${outside.topic} is outside the file's prefix. Wirebench's broker lets a device use only its own topics, and disconnects one that publishes elsewhere.`;
  return [{ rule: 'foreign-topic', severity: 'warning', message }];
}

function checkPart(design: Design, part: Part, index: number): Problem[] {
  const { chip, parts } = design;
  const component = componentOf(part);
  const params = paramsOf(part, chip);
  const problems: Problem[] = [];
  const error = (rule: string, message: string, mend?: Problem['mend']) =>
    problems.push({ rule, severity: 'error', message, mend });
  const remove = { label: 'Remove it', apply: () => parts.toSpliced(index, 1) };
  const clearing = (param: string, label: string) =>
    canEdit(design, part, param)
      ? { label, apply: () => parts.with(index, withParams(part, { [param]: undefined })) }
      : undefined;

  if (!runsOn(component, chip))
    error('chip-lacks-part', `An ${chip.family} has no Bluetooth, which this part needs.`, remove);
  if (component.single && parts.findIndex(({ type }) => type === part.type) !== index && !part.origin) {
    error('only-one', `A device can have only one ${component.label} part.`, remove);
  }
  for (const type of component.needs ?? []) {
    if (!mayHave(design, type))
      error('needs-part', `It needs a ${findComponent(type)!.label} part.`, adding(design, type));
  }
  const refusal = !part.origin && component.refuse?.(params, chip);
  if (refusal) error('parameter', refusal);
  for (const [param, type] of Object.entries(component.refers ?? {})) {
    if (
      params[param] &&
      !parts.some((other) => other.type === type && !other.origin && nameOf(other) === params[param])
    ) {
      error(
        'no-such-part',
        `No ${findComponent(type)!.label} part that was added here is named "${String(params[param])}".`,
        clearing(param, 'Leave it out'),
      );
    }
  }
  if (part.type === 'mqtt') {
    const warn = (param: string, message: string, label: string) => {
      const key = `own-${param}`;
      problems.push({
        rule: key,
        key,
        severity: 'warning',
        param,
        message,
        acknowledged: part.acknowledged?.includes(key),
        mend: clearing(param, label),
      });
    };
    // A device's copy of an imported file gets the device's name as its prefix.
    if (params.topic_prefix && !(design.imported && usesOurBroker(networkOf(design, new Places(design)))))
      warn(
        'topic_prefix',
        "Wirebench listens under each device's name, and its broker disconnects a device that uses another prefix.",
        "Use the device's name",
      );
    if (params.broker || !canEdit(design, part, 'broker'))
      warn(
        'broker',
        'It names a broker itself. Wirebench hears the device only if it uses that one too.',
        "Use Wirebench's broker",
      );
  }
  return problems;
}
