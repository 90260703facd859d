import { componentOf, findComponent, paramsOf, runsOn } from '../catalogue';
import type { Chip } from '../chips';
import type { Design } from '../design';
import { withPartAdded } from '../editing';
import { topicsIn } from '../import/device-copy';
import { Places } from '../import/places';
import { readSource } from '../import/source';
import { freeName, nameOf, type Part } from '../part';
import { canEdit, withParams } from '../wiring';
import type { Problem } from './problem';
import { keepsIdentity } from '../import/kept-identity';
import { hasMqttBesideParts, networkOf, usesOurBroker } from '../network';
import { endpointUnder } from '../../links/mqtt-topics';
import { checkEsphomePart } from './esphome-checks';
import { labelOfPath } from '../esphome/labels';
import { readingFaults } from '../readings/readings';

const adding = ({ parts }: Design, type: string) => ({
  label: `Add ${findComponent(type)!.label}`,
  apply: () => [...parts, { type, name: freeName(type, type, parts), params: {} }],
});

/** Whether the design has it, or may get it from YAML that cannot be seen from here. */
function mayHave(design: Design, type: string): boolean {
  const { parts, yaml, imported } = design;
  if (
    parts.some(
      (part) => part.type === type || (type === 'wifi' && /^(ethernet|openthread|esphome\.wifi)$/.test(part.type)),
    )
  )
    return true;
  if (type === 'mqtt') return hasMqttBesideParts(design, new Places(design));
  const { config } = readSource(yaml);
  return (type === 'wifi' ? ['ethernet', 'openthread', 'packages', '<<'] : [])
    .concat(imported ? [] : type)
    .some((key) => key in config);
}

/** ESPHome's `esp32_hosted` borrows the radio of a second chip, which many P4 boards have. */
const lacksWifi = ({ chip, parts, yaml, files }: Design) =>
  !chip.wifi &&
  !parts.some(({ type }) => type === 'esp32_hosted') &&
  ![yaml, ...Object.values(files)].some((text) => /^\s*(esp32_hosted|packages):/m.test(text));

const noWifiMessage = ({ family }: Chip) =>
  `An ${family} has no Wi-Fi. Use Ethernet instead, or esp32_hosted if the board has a second chip as its radio.`;

function byEthernet(design: Design): Problem['mend'] {
  const wired = { ...design, parts: design.parts.filter(({ type }) => type !== 'wifi') };
  if (mayHave(wired, 'wifi')) return { label: 'Remove it', apply: () => wired.parts };
  return { label: 'Use Ethernet', apply: () => withPartAdded(wired, { type: 'ethernet', params: {} }) };
}

export function checkParts(design: Design): Problem[] {
  const problems: Problem[] = design.parts.flatMap((part, index) =>
    [...checkPart(design, part, index), ...checkEsphomePart(design, index)].map((problem) => ({
      ...problem,
      part: index,
    })),
  );
  const places = new Places(design);
  const mayHaveApi = keepsIdentity(design) && (places.hasUnseenPackage || networkOf(design, places).hasApi);
  if (!mayHaveApi && !mayHave(design, 'mqtt') && !problems.some(({ mend }) => mend?.label === 'Add MQTT')) {
    const message = 'Without MQTT, Wirebench cannot watch or control the device.';
    problems.push({ rule: 'no-mqtt', severity: 'warning', message, mend: adding(design, 'mqtt') });
  }
  return [...problems, ...checkTopics(design, places)];
}

function checkTopics(design: Design, places: Places): Problem[] {
  const network = networkOf(design, places);
  if (!design.imported || keepsIdentity(design) || !usesOurBroker(network)) return [];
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

  if (!runsOn(component, chip) && !(component.esphome && part.origin)) {
    const lack = component.esphome
      ? `ESPHome does not offer it on an ${chip.family}.`
      : `An ${chip.family} has no ${component.chipFeature}, which this part needs.`;
    error('chip-lacks-part', lack, remove);
  }
  const isWifiInVain = part.type === 'wifi' && lacksWifi(design);
  if (isWifiInVain) error('no-wifi', noWifiMessage(chip), byEthernet(design));
  if (component.single && parts.findIndex(({ type }) => type === part.type) !== index && !part.origin) {
    error('only-one', `A device can have only one ${component.label} part.`, remove);
  }
  for (const type of component.needs ?? []) {
    if (mayHave(design, type)) continue;
    if (type === 'wifi' && lacksWifi(design)) error('no-wifi', noWifiMessage(chip), byEthernet(design));
    else error('needs-part', `It needs a ${findComponent(type)!.label} part.`, adding(design, type));
  }
  const refusal = !part.origin && !isWifiInVain && component.refuse?.(params, chip);
  if (refusal) error('parameter', refusal);
  for (const { path, message } of part.origin ? [] : readingFaults(design, part))
    error('parameter', `${labelOfPath(path.slice(1))}: ${message}.`);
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
  if (part.type === 'mqtt' && !keepsIdentity(design)) {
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
