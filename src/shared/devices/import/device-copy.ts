import type { Assembly } from '../assembly';
import type { DeviceIdentity } from '../configuration';
import type { Design } from '../design';
import type { Params } from '../part';
import { isSecretKey } from '../secrets';
import { isRecord } from '../yaml/reading';
import { literal, secret, Tagged } from '../yaml/writing';
import { placeIn, Places, type Edit, type Files } from './places';
import { entriesIn, valueAt } from './source';

/** The broker that the files name, if they do. */
export function brokerNamedIn(places: Places, { secrets }: Pick<Design, 'secrets'>): string | undefined {
  const written = places.valueAt('mqtt', 'broker');
  return written instanceof Tagged ? String(secrets[written.text] ?? '') : written?.toString();
}

/** An imported file's own `mqtt` section is a part, and goes when that part does. */
export const hasMqttBesideParts = ({ imported }: Design, places: Places) =>
  places.at('mqtt').some(({ path, keys }) => !imported || path !== '' || keys.length > 1);

const hasOwnSignIn = (places: Places) => ['broker', 'username'].every((key) => places.valueAt('mqtt', key) != null);

/** Whether the device signs in to our broker as itself. That broker disconnects a device that speaks outside its name. */
export const usesOurBroker = (places: Places, design: Design, host?: string) =>
  !hasOwnSignIn(places) && [undefined, host].includes(brokerNamedIn(places, design));

/** What the topics start with as the files stand. */
export function prefixIn(places: Places): string | undefined {
  const prefix = places.valueAt('mqtt', 'topic_prefix') ?? places.valueAt('esphome', 'name');
  return typeof prefix === 'string' ? prefix : undefined;
}

/** The topics that the files spell out. */
export const topicsIn = (places: Places) =>
  places
    .texts()
    .filter(({ keys }) => /(^|_)topic$/.test(String(keys.at(-1))) && !keys.includes('substitutions'))
    .map((place) => ({ place, topic: String(places.meaningOf(place)) }));

/** Moves the topics under the files' own prefix to another. */
export function withTopicsUnder(prefix: string, files: Files): Files {
  const places = new Places(files);
  const old = `${prefixIn(places)}/`;
  const moved = topicsIn(places).filter(({ topic }) => topic.startsWith(old) && old !== `${prefix}/`);
  return places.edited(moved.map(({ place, topic }) => [place, `${prefix}/${topic.slice(old.length)}`]));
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
export function withIdentity(files: Files, assembly: Assembly, isOurBroker: boolean): Files {
  const { name, broker } = assembly.identity;
  const places = new Places(files);
  const edits: Edit[] = [];
  const has = (section: string, key: string) => places.valueAt(section, key) != null;
  function set(section: string, key: string, patch: unknown): void {
    const [host] = places.at(section).filter(({ value }) => !(value instanceof Tagged));
    if (host) edits.push([places.at(section, key)[0] ?? placeIn(host, key), patch]);
  }

  set('esphome', 'name', name);
  // The suffix would go into its prefix and its address, which Wirebench knows by the name alone.
  if (has('esphome', 'name_add_mac_suffix')) set('esphome', 'name_add_mac_suffix', false);
  // Otherwise it restarts every 15 minutes, since no Home Assistant connects.
  if (!has('api', 'reboot_timeout')) set('api', 'reboot_timeout', '0s');
  if (assembly.sections.mqtt) return places.edited(edits);

  if (!has('mqtt', 'broker')) {
    set('mqtt', 'broker', broker.host);
    set('mqtt', 'port', broker.port);
  }
  if (places.at('mqtt').length > 0 && !hasOwnSignIn(places)) {
    set('mqtt', 'username', name);
    set('mqtt', 'password', assembly.secret('device_mqtt_password', broker.password));
  }
  if (isOurBroker || !has('mqtt', 'topic_prefix')) set('mqtt', 'topic_prefix', name);
  if (!has('mqtt', 'reboot_timeout')) set('mqtt', 'reboot_timeout', '0s');
  set('mqtt', 'on_connect', joinedTo(places.valueAt('mqtt', 'on_connect'), assembly.versionReport()));
  return places.edited(edits);
}
