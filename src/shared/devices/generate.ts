import { addDeviceServices, assemble, platformSection, previewIdentity, substitutionsOf } from './assemble';
import type { Configuration, DeviceIdentity } from './configuration';
import { logPortOf, type Design } from './design';
import { importedYaml } from './import/export';
import { withinOneFolder } from './import/needs';
import { readSource, valueAt } from './import/source';
import type { Params } from './part';
import { secretsFile, secretValuesOf } from './secrets';
import type { Subsystem } from './subsystem';
import { stampVersion, VERSION_SUBSTITUTIONS } from './version';
import { mergeNodes } from './yaml/merging';
import { expanded } from './yaml/reading';
import { Tagged, toNode, writeSections } from './yaml/writing';

export function subsystemsOf(design: Design): Subsystem[] {
  const { subsystems } = assemble(design, previewIdentity(design.name));
  return subsystems.filter(({ actions, monitors }) => actions.length + monitors.length > 0);
}

/** The configuration of one device. */
export function generate(design: Design, identity: DeviceIdentity): Configuration {
  const built = design.imported ? importedYaml(design, identity, true) : generatedYaml(design, identity);
  const configuration = finish(design, identity, built);
  return { ...configuration, ...withinOneFolder(configuration) };
}

/** The configuration of a definition on its own. For an unedited import, that is the file. */
export function preview(design: Design, broker?: { host: string; port: number }): Configuration {
  const identity = previewIdentity(design.name, broker?.host, broker?.port);
  if (!design.imported) return finish(design, identity, generatedYaml(design, identity));
  const name = valueAt(readSource(design.yaml).config, 'esphome.name');
  if (typeof name === 'string') identity.name = name;
  return finish(design, identity, importedYaml(design, identity, false));
}

function generatedYaml(design: Design, identity: DeviceIdentity) {
  const { assembly } = assemble(design, identity);
  addDeviceServices(assembly);
  const substitutions: Params = { ...VERSION_SUBSTITUTIONS, ...substitutionsOf(identity) };
  const ownKeys = { substitutions, esphome: { name: identity.name } };
  const esphome = { ...ownKeys.esphome, on_boot: assembly.onBoot.length > 0 ? assembly.onBoot : undefined };
  const logger = { hardware_uart: logPortOf(design) };
  let root = toNode({ substitutions, esphome, ...platformSection(design), logger, ...assembly.sections });
  if (design.yaml.trim()) {
    const { file } = readSource(design.yaml);
    root = mergeNodes(root, expanded(file, file.root));
    // Hand-written substitutions are defaults, which the device's own replace. Lists would be joined, hence the blank.
    if (substitutions.modes) root = mergeNodes(root, toNode({ substitutions: { modes: '' } }));
    root = mergeNodes(root, toNode(ownKeys));
  }
  return { yaml: writeSections(root), secrets: assembly.secrets };
}

function finish(
  design: Design,
  identity: DeviceIdentity,
  built: { yaml: string; secrets: Record<string, string> },
): Configuration {
  const values = { ...design.secrets, ...built.secrets };
  const secrets = secretsFile(values);
  return {
    ...stampVersion(built.yaml, [secrets, design.files]),
    secrets,
    files: design.files,
    secretValues: secretValuesOf(design, values),
    chip: design.chip.family,
    brokerHost: brokerHostOf(design, identity),
  };
}

function brokerHostOf(design: Design, identity: DeviceIdentity): string | undefined {
  const mqtt = design.parts.find(({ type }) => type === 'mqtt');
  const written = valueAt(readSource(design.yaml).config, 'mqtt.broker');
  if (written instanceof Tagged) return design.secrets[written.text]?.toString();
  if (typeof written === 'string' && !mqtt?.origin) return written;
  return mqtt && String(mqtt.params.broker || identity.broker.host);
}
