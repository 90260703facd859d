import { addDeviceServices, buildPart, platformSection, startAssembly, substitutionsOf } from './assemble';
import type { Params } from './part';
import type { Configuration, DeviceIdentity } from './configuration';
import type { Design } from './design';
import type { Subsystem } from './subsystem';
import { stampVersion, VERSION_PLACEHOLDER } from './version';
import { mergeNodes } from './yaml/merging';
import { expanded, readYaml } from './yaml/reading';
import { literal, toNode, writeNode, writeSections } from './yaml/writing';

/** Stands in for a device where a definition is shown alone. */
export function previewIdentity(definitionName: string, host = 'wirebench.local', port = 1883): DeviceIdentity {
  const name = definitionName.toLowerCase().replace(/[^a-z0-9]/g, '');
  return { name: name.slice(0, 31) || 'device', broker: { host, port, password: '' }, substitutions: {}, modes: [] };
}

export function subsystemsOf(design: Design): Subsystem[] {
  const assembly = startAssembly(design, previewIdentity(design.name));
  const subsystems = design.parts.map((part) => buildPart(assembly, part));
  return subsystems.filter(({ actions, monitors }) => actions.length + monitors.length > 0);
}

function generatedYaml(design: Design, identity: DeviceIdentity) {
  const assembly = startAssembly(design, identity);
  for (const part of design.parts) buildPart(assembly, part);
  addDeviceServices(assembly);
  const substitutions: Params = { config_version: VERSION_PLACEHOLDER, ...substitutionsOf(identity) };
  const ownKeys = { substitutions, esphome: { name: identity.name } };
  let root = toNode({ ...ownKeys, ...platformSection(design), logger: {}, ...assembly.sections });
  if (design.yaml.trim()) {
    const file = readYaml(design.yaml);
    root = mergeNodes(root, expanded(file, file.root));
    // Hand-written substitutions are defaults, which the device's own replace.
    root = mergeNodes(root, toNode({ substitutions: { modes: substitutions.modes && '' } }));
    root = mergeNodes(root, toNode(ownKeys));
  }
  return { yaml: writeSections(root), secrets: assembly.secrets };
}

export function generate(design: Design, identity: DeviceIdentity): Configuration {
  const built = generatedYaml(design, identity);
  const values = Object.entries({ ...design.secrets, ...built.secrets });
  const secrets =
    values.length > 0
      ? writeNode(toNode(Object.fromEntries(values.map(([name, value]) => [name, literal(value)]))))
      : '';
  const mqtt = design.parts.find(({ type }) => type === 'mqtt');
  return {
    ...stampVersion(built.yaml, [secrets, design.files]),
    secrets,
    files: design.files,
    secretValues: values.map(([, value]) => value).filter(Boolean),
    chip: design.chip.family,
    brokerHost: mqtt && String(mqtt.params.broker || identity.broker.host),
  };
}
