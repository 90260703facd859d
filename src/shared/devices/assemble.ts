import { Assembly } from './assembly';
import { componentOf, paramsOf } from './catalogue';
import { isEsp8266 } from './chips';
import type { DeviceIdentity } from './configuration';
import type { Design } from './design';
import type { Params, Part } from './part';
import { PartBuilder, type EndpointFinder } from './part-builder';
import type { Subsystem } from './subsystem';
import { literal } from './yaml/writing';

export function startAssembly(design: Design, identity: DeviceIdentity): Assembly {
  const mqtt = design.parts.find(({ type }) => type === 'mqtt');
  return new Assembly(design.chip, design.parts, identity, String(mqtt?.params.topic_prefix || identity.name));
}

export function buildPart(assembly: Assembly, part: Part, findEndpoints?: EndpointFinder): Subsystem {
  const params = paramsOf(part, assembly.chip);
  const builder = new PartBuilder(assembly, part, params, findEndpoints);
  componentOf(part).build(builder, params);
  return builder.subsystem;
}

/** The `esp32` or `esp8266` section. */
export function platformSection({ chip, board, sdk }: Design): Record<string, Params> {
  const { esphome_board, flash_size } = board.config ?? {};
  if (isEsp8266(chip)) return { esp8266: { board: esphome_board ?? 'esp12e' } };
  const framework = { type: /arduino/i.test(sdk) ? 'arduino' : 'esp-idf' };
  return { esp32: { variant: chip.variant, flash_size, framework } };
}

export function substitutionsOf({ substitutions, modes }: DeviceIdentity): Params {
  const texts = Object.entries(substitutions).map(([name, value]) => [name, literal(value)]);
  const named = modes.map((mode) => ({ ...mode, name: literal(mode.name) }));
  return { ...Object.fromEntries(texts), modes: modes.length > 0 ? named : undefined };
}

/** Updates over the air and WireGuard, which belong to a device and not to its definition. */
export function addDeviceServices(assembly: Assembly): void {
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
