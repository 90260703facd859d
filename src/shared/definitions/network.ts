import type { Design } from './design';
import type { Places } from './import/places';
import { Tagged } from './yaml/writing';

/** What a definition's own YAML says of the device's name and broker. */
export interface Network {
  name?: string;
  /** Whether it has an `mqtt` section. */
  hasMqtt: boolean;
  hasApi: boolean;
  broker?: string;
  /** It names both a broker and a user. */
  hasOwnSignIn: boolean;
  /** What its topics start with. */
  prefix?: string;
  /** The prefix is set apart from the name. */
  hasOwnPrefix: boolean;
}

const textOf = (value: unknown) => (typeof value === 'string' ? value : undefined);

/** By ESPHome's word. Without that, as far as the files that are here show it. */
export function networkOf(
  { profile, parts, secrets }: Pick<Design, 'profile' | 'parts' | 'secrets'>,
  places: Places,
): Network {
  // The profile would tell of a drawn MQTT part too.
  if (profile && !parts.some(({ type, origin }) => type === 'mqtt' && !origin)) {
    const { name, mqtt, hasApi } = profile;
    const prefix = mqtt?.prefix ?? name;
    const hasOwnPrefix = prefix !== name || places.valueAt('mqtt', 'topic_prefix') != null;
    const hasOwnSignIn = mqtt?.hasUsername ?? false;
    return { name, hasMqtt: mqtt !== null, hasApi, broker: mqtt?.broker, hasOwnSignIn, prefix, hasOwnPrefix };
  }
  const [broker, username, prefix] = ['broker', 'username', 'topic_prefix'].map((key) => places.valueAt('mqtt', key));
  const name = textOf(places.valueAt('esphome', 'name'));
  return {
    name,
    hasMqtt: places.at('mqtt').length > 0,
    hasApi: places.at('api').length > 0,
    broker: broker instanceof Tagged ? String(secrets[broker.text] ?? '') : broker?.toString(),
    hasOwnSignIn: broker != null && username != null,
    prefix: prefix == null ? name : textOf(prefix),
    hasOwnPrefix: prefix != null,
  };
}

/** An imported file's own `mqtt` section is a part, and goes when that part does. */
export function hasMqttBesideParts(design: Design, places: Places): boolean {
  const written = places.at('mqtt');
  if (written.length === 0) return networkOf(design, places).hasMqtt;
  return written.some(({ path, keys }) => !design.imported || path !== '' || keys.length > 1);
}

/** Whether the device signs in to our broker as itself. That broker disconnects a device that speaks outside its name. */
export const usesOurBroker = ({ hasOwnSignIn, broker }: Network, host?: string) =>
  !hasOwnSignIn && [undefined, host].includes(broker);
