import { Assembly } from './assembly';
import { listedIdOf } from './boards/plain-board';
import { componentOf, paramsOf } from './catalogue';
import { isEsp8266 } from './chips';
import type { DeviceIdentity } from './configuration';
import type { Design } from './design';
import { newNameOf } from './import/edits';
import { endpointFinder } from './import/endpoints';
import { importedEntries } from './import/entries';
import { Places } from './import/places';
import { entriesIn, gpioIn, namingChip, readSource } from './import/source';
import type { Params, Part } from './part';
import { i2cKeyOf, idOf, PartBuilder, type EndpointFinder } from './part-builder';
import { applyReadingSettings } from './readings/own-readings';
import { addSettings } from './settings-yaml';
import type { Subsystem } from './subsystem';
import { isRecord } from './yaml/reading';
import { literal } from './yaml/writing';
import { hasMqttBesideParts, networkOf } from './network';
import { mqttBridges } from '../profile/mqtt-bridge';

/** Stands in for a device where a definition is shown alone. */
export function previewIdentity(definitionName: string, host = 'wirebench.local', port = 1883): DeviceIdentity {
  const name = definitionName.toLowerCase().replace(/[^a-z0-9]/g, '');
  return { name: name.slice(0, 31) || 'device', broker: { host, port, password: '' }, substitutions: {}, modes: [] };
}

/** Builds every part. Those of an imported file give only their subsystems and claims: their YAML is in the file. */
export function assemble(design: Design, identity: DeviceIdentity, prefix?: string) {
  const { chip, parts } = design;
  const source = readSource(design.yaml);
  const mqtt = parts.find(({ type }) => type === 'mqtt');
  const places = new Places(design);
  const hasMqtt = mqtt !== undefined || hasMqttBesideParts(design, places);
  prefix ??= String(mqtt?.params.topic_prefix || identity.name);
  const assembly = new Assembly(chip, parts, identity, prefix, hasMqtt);
  const subsystems: Subsystem[] = [];
  const build = (part: Part, findEndpoints?: EndpointFinder) => {
    const params = paramsOf(part, chip);
    const builder = new PartBuilder(assembly, part, params, findEndpoints);
    componentOf(part).build(builder, params);
    if (!componentOf(part).esphome) applyReadingSettings(builder);
    subsystems.push(builder.subsystem);
  };

  if (design.imported) {
    for (const part of parts) {
      const entry = importedEntries(source, chip).get(part.origin ?? '');
      if (componentOf(part).esphome) build(part);
      else if (entry)
        build(part, endpointFinder(entry, networkOf(design, places).prefix ?? prefix, newNameOf(part, entry)));
    }
    assembly.discardYaml();
    for (const bus of entriesIn(source.config.i2c).filter(isRecord)) {
      const naming = namingChip(source, chip);
      const [sda, scl] = [gpioIn(bus.sda, naming) ?? naming.i2c.sda, gpioIn(bus.scl, naming) ?? naming.i2c.scl];
      assembly.adopt(i2cKeyOf({ sda, scl }), bus.id as string | undefined);
    }
    const [clock] = entriesIn(source.config.time).filter(isRecord);
    if (typeof clock?.id === 'string') assembly.adopt('network_time', clock.id);
  }
  const added = parts.filter(({ origin }) => !origin);
  for (const bus of added.filter(({ type }) => type === 'i2c'))
    assembly.adopt(i2cKeyOf(paramsOf(bus, chip)), String(bus.params.id ?? idOf(bus)));
  for (const part of added) build(part);
  addSettings(assembly, design.settings);
  return { assembly, subsystems };
}

const assemblies = new WeakMap<Design, Assembly>();

/** That of a design on its own, which checks and forms look into many times and must not change. */
export const assemblyOf = (design: Design): Assembly =>
  assemblies.get(design) ??
  assemblies.set(design, assemble(design, previewIdentity(design.name)).assembly).get(design)!;

/** The `esp32` or `esp8266` section. */
export function platformSection({ chip, board, sdk }: Design): Record<string, Params> {
  const { esphome_board, flash_size } = board.config ?? {};
  // An ESP8266 otherwise keeps stored values in memory that a power cut clears.
  if (isEsp8266(chip)) return { esp8266: { board: esphome_board ?? 'esp12e', restore_from_flash: true } };
  const framework = { type: /arduino/i.test(sdk) ? 'arduino' : 'esp-idf' };
  return {
    esp32: { board: listedIdOf(board), variant: chip.variant, cpu_frequency: chip.cpuFrequency, flash_size, framework },
  };
}

export function substitutionsOf({ substitutions, modes }: Pick<DeviceIdentity, 'substitutions' | 'modes'>): Params {
  const texts = Object.entries(substitutions).map(([name, value]) => [name, literal(value)]);
  const named = modes.map((mode) => ({ ...mode, name: literal(mode.name) }));
  return { ...Object.fromEntries(texts), modes: modes.length > 0 ? named : undefined };
}

/** Updates over the air and WireGuard, which belong to a device and not to its definition, and the MQTT that ESPHome lacks. */
export function addDeviceServices(assembly: Assembly, { yaml, files, profile }: Design): void {
  const mayHave = (kind: string) =>
    [yaml, ...Object.values(files), ...Object.keys(assembly.sections)].some((text) => text.includes(kind)) ||
    (profile?.entities.some((entity) => entity.kind === kind) ?? false);
  for (const bridge of mqttBridges(mayHave)) assembly.add('interval', bridge);
  const { otaPassword, wireguard } = assembly.identity;
  if (otaPassword !== undefined) {
    assembly.add('ota', { platform: 'esphome', password: assembly.secret('device_ota_password', otaPassword) });
  }
  if (wireguard) {
    const [address = '', bits = '24'] = wireguard.address.split('/');
    const mask = [0, 8, 16, 24].map((from) => 256 - 2 ** (8 - Math.min(8, Math.max(0, Number(bits) - from))));
    assembly.set('wireguard', {
      time_id: assembly.clock(),
      address,
      netmask: mask.join('.'),
      private_key: assembly.secret('device_wireguard_key', wireguard.privateKey),
      peer_endpoint: literal(wireguard.peerEndpoint),
      peer_port: wireguard.peerPort,
      peer_public_key: wireguard.peerPublicKey,
      peer_persistent_keepalive: '25s',
      reboot_timeout: '0s',
    });
  }
}
