import type { Configuration, DeviceIdentity } from '../../definitions/configuration';
import type { Design } from '../../definitions/design';
import { generate } from '../../definitions/generate';
import { otaEntriesIn } from '../../definitions/import/device-copy';
import { placeReader } from '../../definitions/import/place-reader';
import { placeIn, Places, type Edit, type Files, type Place } from '../../definitions/import/places';
import { valueAt } from '../../definitions/import/source';
import type { Params } from '../../definitions/part';
import { secretsFile, secretsIn } from '../../definitions/secrets';
import { withWifi } from '../../definitions/site-network';
import { substitutionsIn, substitutionsUsedIn } from '../../definitions/substitutions';
import { fingerprintOf } from '../../definitions/version';
import { REMOVE } from '../../definitions/yaml/patching';
import { isRecord } from '../../definitions/yaml/reading';
import { DEFAULT_SUBSTITUTIONS, staticAddressSchema } from '../../entities/device';
import { secretsOfDesign } from '../../secrets/design-secrets';
import { placeholderFor, type Stamp, type StampedText } from './stamp';

const MQTT_PORT = 1883;

/** Where a configuration has the texts that are stamped. Its name and version are put in by the generator. */
const placesOfTexts = (places: Places): [StampedText, Place[]][] => [
  ['user', places.at('mqtt', 'username')],
  ['password', places.at('mqtt', 'password')],
  [
    'ota',
    otaEntriesIn(places).flatMap((entry) => (valueAt(entry.value, 'password') ? placeIn(entry, 'password') : [])),
  ],
  ['hotspot', places.at('wifi', 'ap', 'password')],
  ['web', places.at('web_server', 'auth', 'password')],
];

const readerOf = ({ secrets }: Configuration, places: Places) => placeReader(places, secretsIn(secrets));

/** A network with more to it than a name and a password, such as `eap`, stays as it is compiled. */
const isPlainNetwork = (network: unknown): network is { ssid: string; password?: string; priority?: number } =>
  isRecord(network) &&
  typeof network.ssid === 'string' &&
  Object.entries(network).every(([key, value]) => /^(ssid|password|priority)$/.test(key) && value !== undefined);

/** The values of a device's own configuration that a stamp carries. */
export function stampedIn(configuration: Configuration): Pick<Stamp, 'texts' | 'network'> {
  const places = new Places(configuration);
  const read = readerOf(configuration, places);
  const at = (...keys: string[]) => read(places.at(...keys)[0]);
  const only = ['ssid', 'password', 'eap'].flatMap((key) => places.at('wifi', key).slice(0, 1));
  const networks = [
    ...(only.length > 0 ? [Object.fromEntries(only.map((place) => [place.keys.at(-1), read(place)]))] : []),
    ...places.at('wifi', 'networks').toReversed().flatMap(read),
  ];
  const manual = at('wifi', 'manual_ip') ?? at('ethernet', 'manual_ip');
  const host = at('mqtt', 'broker');
  return {
    texts: Object.fromEntries(
      placesOfTexts(places).flatMap(([text, [place]]) => (place ? [[text, String(read(place) ?? '')]] : [])),
    ),
    network: {
      wifi: (networks.every(isPlainNetwork) ? networks : [])
        .toSorted((a, b) => Number(b.priority ?? 0) - Number(a.priority ?? 0))
        .map(({ ssid, password = '' }) => ({ ssid, password: String(password) })),
      address: staticAddressSchema.safeParse(
        isRecord(manual) && { ...manual, address: manual.static_ip, dns: manual.dns1 },
      ).data,
      broker: host ? { host: String(host), port: Number(at('mqtt', 'port') ?? MQTT_PORT) } : undefined,
    },
  };
}

/** How firmware of this configuration takes an update. */
export function updateTargetIn(configuration: Configuration) {
  const places = new Places(configuration);
  const read = readerOf(configuration, places);
  const entry: Params = Object.assign({}, ...otaEntriesIn(places).toReversed().map(read));
  const port = Number(entry.port ?? (configuration.chip === 'ESP8266' ? 8266 : 3232));
  return { port, password: String(entry.password ?? ''), isEncrypted: 'encryption' in entry };
}

/** A substitution that held a password is still there when the password has gone. */
function withoutUnusedSubstitutions(files: Files): Files {
  const places = new Places(files);
  const used = substitutionsUsedIn([files.yaml, ...Object.values(files.files)]);
  const unused = Object.keys(places.substitutions).filter((name) => !used.has(name));
  const edits = unused.flatMap((name) => places.at('substitutions', name)).map((place): Edit => [place, REMOVE]);
  if (edits.length === 0 || places.hasUnseenPackage) return files;
  return places.edited(edits);
}

/** The device's substitutions that the definition uses and has other values for. */
function ownSubstitutions(design: Design, { substitutions, modes }: DeviceIdentity) {
  const { names, declared } = substitutionsIn(design);
  const usual = { ...Object.fromEntries(declared), ...DEFAULT_SUBSTITUTIONS };
  const used = Object.entries(substitutions).filter(([name]) => names.has(name));
  const own = used.filter(([name, value]) => value !== String(usual[name])).map(([name]) => name);
  const hasModes = modes.length > 0 && names.has('modes');
  return {
    names: hasModes ? [...own, 'modes'] : own,
    substitutions: Object.fromEntries(used.filter(([name]) => own.includes(name) || name in DEFAULT_SUBSTITUTIONS)),
    modes: hasModes ? modes : [],
  };
}

export interface Image {
  /** With placeholders for all that is stamped. Its version is the same for every device that can share it. */
  configuration: Configuration;
  /** Why it is this device's alone. */
  ownBuild?: string;
}

/** What is compiled in place of a device's own configuration, to be stamped. On a network it always takes updates, so that one image serves both kinds. */
export function imageFor(design: Design, identity: DeviceIdentity, own: Configuration): Image {
  const isNetworked = new Places(own).sections().some((name) => /^(wifi|ethernet|openthread|ota)$/.test(name));
  const { names, ...settings } = ownSubstitutions(design, identity);
  const { wireguard, timeZone } = identity;
  const unused = placeholderFor('unused');
  const generated = generate(design, {
    ...settings,
    name: placeholderFor('name'),
    // An imported file that names this very broker has its topics moved under the device's name.
    broker: { ...identity.broker, port: MQTT_PORT, password: placeholderFor('password') },
    otaPassword: isNetworked ? placeholderFor('ota') : undefined,
    wireguard,
    timeZone,
  });
  const places = new Places(generated);
  const replacing = (found: Place[], value: unknown) => found.map((place): Edit => [place, value]);
  let files = places.edited([
    ...placesOfTexts(places).flatMap(([text, found]) => replacing(found, placeholderFor(text))),
    ...replacing(places.at('mqtt', 'broker'), unused),
    ...replacing(places.at('substitutions', 'config_version'), placeholderFor('version')),
    ...replacing(places.at('substitutions', 'wirebench_build'), placeholderFor('build')),
  ]);
  const namesWifi = ['ssid', 'networks'].some((key) => places.at('wifi', key).length > 0);
  const hasNoWifiYet = places.at('wifi').length > 0 && !namesWifi;
  if (hasNoWifiYet || stampedIn(own).network.wifi.length > 0) files = withWifi(files, [{ ssid: unused }]);
  files = withoutUnusedSubstitutions(files);

  const texts = [files.yaml, ...Object.values(files.files)].join('\n');
  const named = new Set(Array.from(texts.matchAll(/!secret +['"]?([\w.-]+)/g), ([, name]) => name));
  const isKept = (name: string) => places.hasUnseenPackage || named.has(name);
  const kept = Object.fromEntries(Object.entries(secretsIn(generated.secrets)).filter(([name]) => isKept(name)));
  const secretValues = secretsOfDesign({ ...files, secrets: kept }).filter((value) => !value.startsWith('wbstamp-'));
  const secrets = secretsFile(kept);
  const version = `i${fingerprintOf(JSON.stringify([files.yaml, secrets, files.files]))}`;

  function ownBuild(): string | undefined {
    if (wireguard) return 'Its WireGuard key is compiled in.';
    if (names.length > 0) return `It has its own value for ${names.join(', ')}, and a substitution is compiled in.`;
    if (places.hasUnseenPackage) return 'Its definition has a remote package, which may compile a secret in.';
    if (secretValues.length === 0) return undefined;
    const which = Object.keys(kept).join(', ') || 'a password or a key in its YAML';
    return `Its definition has a secret that cannot be stamped: ${which}.`;
  }
  return {
    configuration: { ...generated, ...files, secrets, secretValues, version, brokerHost: undefined },
    ownBuild: ownBuild(),
  };
}
