import type { Assembly } from '../assembly';
import type { DeviceIdentity } from '../configuration';
import type { Network } from '../network';
import type { Params } from '../part';
import { isSecretKey } from '../../secrets/secret-names';
import { isRecord } from '../yaml/reading';
import { literal, secret, Tagged } from '../yaml/writing';
import { placeIn, Places, type Edit, type Files } from './places';
import { entriesIn, valueAt } from './source';
import { endpointUnder, topicOf } from '../../links/mqtt-topics';

/** The topics that the files spell out. */
export const topicsIn = (places: Places) =>
  places
    .texts()
    .filter(({ keys }) => /(^|_)topic$/.test(String(keys.at(-1))) && !keys.includes('substitutions'))
    .map((place) => ({ place, topic: String(places.meaningOf(place)) }));

/** Moves the topics under the files' own prefix to another. */
export function withTopicsUnder(prefix: string, files: Files, network: Network): Files {
  if (network.prefix === prefix) return files;
  const places = new Places(files);
  return places.edited(
    topicsIn(places).flatMap(({ place, topic }): Edit[] => {
      const endpoint = endpointUnder(network.prefix, topic);
      return endpoint === undefined ? [] : [[place, topicOf(prefix, endpoint)]];
    }),
  );
}

/** ESPHome expands no `$` in a file without substitutions, and ours must not start that inside a password. */
export function withLiteralPasswords(files: Files): Files {
  const places = new Places(files);
  if (places.hasUnseenPackage || places.at('substitutions').length > 0) return files;
  const atRisk = places.texts().filter(({ keys, value }) => {
    const key = String(keys.at(-1));
    return (key === 'ssid' || isSecretKey(key)) && value.includes('$') && !/^\$\{\w+\}$/.test(value);
  });
  return places.edited(atRisk.map((place) => [place, literal(place.value)]));
}

export const otaEntriesIn = (places: Places) =>
  places
    .entriesOf('ota')
    .filter(({ value }) => !(value instanceof Tagged) && (valueAt(value, 'platform') ?? 'esphome') === 'esphome');

/** ESPHome refuses two OTA entries whose passwords differ, and a password beside encryption. */
export function withOtaPassword(files: Files, { otaPassword }: DeviceIdentity): Files {
  if (otaPassword === undefined) return files;
  const places = new Places(files);
  const entries = otaEntriesIn(places);
  if (entries.some(({ value }) => isRecord(value) && 'encryption' in value)) return files;
  const ours = { platform: 'esphome', password: secret('device_ota_password') };
  const differing = entries.filter(({ value }) => (valueAt(value, 'password') as Tagged)?.text !== ours.password.text);
  return places.edited(differing.map((place) => [place, ours]));
}

/** A patch that adds actions to a trigger, in whichever of its three forms that is written. */
export function joinedTo(trigger: unknown, actions: Params[]): unknown {
  // oxlint-disable-next-line unicorn/no-thenable -- ESPHome's key
  const automation = { then: actions };
  if (valueAt(trigger, 'then')) return automation;
  return valueAt(entriesIn(trigger)[0], 'then') ? [automation] : actions;
}

/** Writes a device's name and sign-in into its copy of the files, wherever they have those settings. */
export function withIdentity(files: Files, assembly: Assembly, network: Network, isOurBroker: boolean): Files {
  const { name, broker } = assembly.identity;
  const places = new Places(files);
  const edits: Edit[] = [];
  const has = (section: string, key: string) => places.valueAt(section, key) != null;
  function set(section: string, key: string, patch: unknown): void {
    const [host] = places.at(section).filter(({ value }) => !(value instanceof Tagged));
    if (host) edits.push([places.at(section, key)[0] ?? placeIn(host, key), patch]);
    // It is in a package that is not here, and the main file wins over that.
    else if (section === 'mqtt' ? network.hasMqtt : section === 'api' && network.hasApi)
      if (places.at(section).length === 0) edits.push([{ path: '', keys: [section, key] }, patch]);
  }

  set('esphome', 'name', name);
  // The suffix would go into its prefix and its address, which Wirebench knows by the name alone.
  if (has('esphome', 'name_add_mac_suffix')) set('esphome', 'name_add_mac_suffix', false);
  // Otherwise it restarts every 15 minutes, since no Home Assistant connects.
  if (!has('api', 'reboot_timeout')) set('api', 'reboot_timeout', '0s');
  if (assembly.sections.mqtt) return places.edited(edits);

  if (network.broker === undefined) {
    set('mqtt', 'broker', broker.host);
    set('mqtt', 'port', broker.port);
  }
  if (network.hasMqtt && !network.hasOwnSignIn) {
    set('mqtt', 'username', name);
    set('mqtt', 'password', assembly.secret('device_mqtt_password', broker.password));
  }
  if (isOurBroker || !network.hasOwnPrefix) set('mqtt', 'topic_prefix', name);
  if (!has('mqtt', 'reboot_timeout')) set('mqtt', 'reboot_timeout', '0s');
  set('mqtt', 'on_connect', joinedTo(places.valueAt('mqtt', 'on_connect'), assembly.versionReport()));
  return places.edited(edits);
}
