import { badRequest } from '../api/errors';
import { secretsOfDesign } from '../secrets/design-secrets';
import { addDeviceServices, assemble, platformSection, previewIdentity, substitutionsOf } from './assemble';
import type { Configuration, DeviceIdentity } from './configuration';
import { logPortOf, type Design } from './design';
import { withOtaPassword } from './import/device-copy';
import { importedYaml } from './import/export';
import { keepsIdentity, keptYaml } from './import/kept-identity';
import { Places, type Files } from './import/places';
import { readSource, valueAt } from './import/source';
import type { Params } from './part';
import { secretsFile } from './secrets';
import { withCalibrations } from './settings-yaml';
import { withSiteNetwork } from './site-network';
import type { Subsystem } from './subsystem';
import { stampVersion, VERSION_SUBSTITUTIONS } from './version';
import { canEdit } from './wiring';
import { mergeNodes } from './yaml/merging';
import { expanded } from './yaml/reading';
import { toNode, writeSections } from './yaml/writing';
import { hasMqttBesideParts, networkOf } from './network';

/** Those of its parts. The profile adds the rest. */
export function subsystemsOf(design: Design): Subsystem[] {
  const { subsystems } = assemble(design, previewIdentity(design.name));
  return subsystems.filter(({ actions, monitors }) => actions.length + monitors.length > 0);
}

/** The configuration of one device. */
export function generate(design: Design, identity: DeviceIdentity): Configuration {
  if (keepsIdentity(design)) {
    if (identity.wireguard)
      throw badRequest('Its file is built as it is. Set WireGuard up there, and not on the device.');
    return { ...finish(design, identity, keptYaml(design, identity)), kept: { device: identity.name } };
  }
  const own = design.imported ? importedYaml(design, identity, true) : generatedYaml(design, identity);
  const built = withSiteNetwork(own, identity);
  const mayHaveOta = /\bota\b|!include/.test(design.yaml);
  return finish(design, identity, { ...built, ...(mayHaveOta && withOtaPassword(built, identity)) });
}

/** The configuration of a definition on its own. For an unedited import, that is the file. */
export function preview(design: Design, broker?: { host: string; port: number }): Configuration {
  const identity = previewIdentity(design.name, broker?.host, broker?.port);
  if (!design.imported) return finish(design, identity, generatedYaml(design, identity));
  if (keepsIdentity(design)) return finish(design, identity, keptYaml(design, identity));
  const name = valueAt(readSource(design.yaml).config, 'esphome.name');
  if (typeof name === 'string') identity.name = name;
  return finish(design, identity, importedYaml(design, identity, false));
}

function generatedYaml(design: Design, identity: DeviceIdentity) {
  const { assembly } = assemble(design, identity);
  addDeviceServices(assembly, design);
  const substitutions: Params = { ...VERSION_SUBSTITUTIONS, ...substitutionsOf(identity) };
  const ownKeys = { substitutions, esphome: { name: identity.name } };
  const esphome = { ...ownKeys.esphome, on_boot: assembly.onBoot.length > 0 ? assembly.onBoot : undefined };
  const logger = { hardware_uart: logPortOf(design) };
  // A part may have more to say in one of the first sections.
  let root = mergeNodes(
    toNode({ substitutions, esphome, ...platformSection(design), logger }),
    toNode(assembly.sections),
  );
  if (assembly.sections.esphome) root = mergeNodes(root, toNode(ownKeys));
  if (design.yaml.trim()) {
    const { file } = readSource(design.yaml);
    root = mergeNodes(root, expanded(file, file.root));
    // Hand-written substitutions are defaults, which the device's own replace. Lists would be joined, hence the blank.
    if (substitutions.modes) root = mergeNodes(root, toNode({ substitutions: { modes: '' } }));
    root = mergeNodes(root, toNode(ownKeys));
  }
  return { yaml: writeSections(root), files: design.files, secrets: assembly.secrets };
}

function finish(
  design: Design,
  identity: DeviceIdentity,
  { secrets: own, ...files }: Files & { secrets: Record<string, string> },
): Configuration {
  const built = withCalibrations(files, design.settings);
  const values = { ...design.secrets, ...own };
  const secrets = secretsFile(values);
  return {
    ...stampVersion(built.yaml, [secrets, built.files]),
    secrets,
    files: built.files,
    secretValues: secretsOfDesign({ ...design, secrets: values, substitutions: identity.substitutions }),
    chip: design.chip.family,
    brokerHost: brokerHostOf(design, identity),
  };
}

function brokerHostOf(design: Design, identity: DeviceIdentity): string | undefined {
  const mqtt = design.parts.find(({ type }) => type === 'mqtt');
  const places = new Places(design);
  const written = networkOf(design, places).broker;
  if (written !== undefined && (!mqtt?.origin || !canEdit(design, mqtt, 'broker'))) return written;
  if (mqtt) return String(mqtt.params.broker || identity.broker.host);
  return design.imported && hasMqttBesideParts(design, places) ? identity.broker.host : undefined;
}
