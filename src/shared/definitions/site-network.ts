import type { DeviceIdentity } from './configuration';
import { placeIn, Places, type Edit, type Files } from './import/places';
import { REMOVE, Replace } from './yaml/patching';
import { isRecord } from './yaml/reading';
import { literal, secret, type Tagged } from './yaml/writing';

/** Sets a key of a section where it is written, or else where the section is. */
function setting(places: Places, section: string, key: string, value: unknown): Edit[] {
  const host = places.at(section).find((place) => isRecord(place.value));
  const [first = host && placeIn(host, key), ...others] = places.at(section, key);
  if (!first) return [];
  return [[first, value === undefined ? REMOVE : new Replace(value)], ...others.map((place): Edit => [place, REMOVE])];
}

/** These networks in place of those that the files name, the preferred one first. */
export function withWifi(files: Files, networks: { ssid: string | Tagged; password?: Tagged }[]): Files {
  const places = new Places(files);
  const ranked = networks.map((network, at) => ({ ...network, priority: networks.length - at }));
  const values = { ssid: undefined, password: undefined, eap: undefined, networks: undefined };
  Object.assign(values, networks.length === 1 ? networks[0] : { networks: ranked });
  // Its Wi-Fi can only be in that package, and the main file wins.
  if (places.hasUnseenPackage && !places.sections().some((name) => /^(wifi|ethernet)$/.test(name)))
    return places.edited([[{ path: '', keys: ['wifi'] }, values]]);
  return places.edited(Object.entries(values).flatMap(([key, value]) => setting(places, 'wifi', key, value)));
}

/** A device's copy of the files with its site's Wi-Fi and time zone, and its own address. */
export function withSiteNetwork(
  built: Files & { secrets: Record<string, string> },
  { wifi = [], staticAddress, timeZone }: DeviceIdentity,
): typeof built {
  if (wifi.length === 0 && !staticAddress && !timeZone) return built;
  const secrets = { ...built.secrets };
  let files: Files = built;
  if (wifi.length > 0) {
    delete secrets.device_wifi_password;
    const networks = wifi.map(({ ssid, password }, at) => {
      const name = `device_wifi_password${at > 0 ? `_${at + 1}` : ''}`;
      if (password) secrets[name] = password;
      return { ssid: literal(ssid), password: password ? secret(name) : undefined };
    });
    files = withWifi(files, networks);
  }
  const places = new Places(files);
  const { address, gateway, subnet, dns = gateway } = staticAddress ?? {};
  const manual = { static_ip: address, gateway, subnet, dns1: dns };
  const links = staticAddress ? ['wifi', 'ethernet'] : [];
  // A clock that names a zone was meant to keep it.
  const clocks = timeZone ? places.entriesOf('time').filter(({ value }) => isRecord(value) && !value.timezone) : [];
  const edited = places.edited([
    ...links.flatMap((section) => setting(places, section, 'manual_ip', manual)),
    ...clocks.map((clock): Edit => [placeIn(clock, 'timezone'), timeZone]),
  ]);
  return { ...edited, secrets };
}
