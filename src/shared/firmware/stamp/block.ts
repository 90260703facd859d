import { AppError } from '../../api/errors';
import { settingEntityName } from '../../definitions/settings';
import type { BoardNetwork, Stamp } from './stamp';

/** With its end, so that no other version's matches. `resources/esphome/wirebench_stamp/block.cpp` declares the block. */
export const STAMP_MARKER = 'WIREBENCH-STAMP-1\0';
export const STAMP_BYTES = 2048;

export const cannotStamp = (cause: string) =>
  new AppError(409, 'cannot_stamp', `The image cannot be stamped: ${cause}`);

type Entry = [key: string, value: string | number | undefined, title: string, mostBytes?: number];

/** The firmware numbers them with one digit. */
const MOST_NETWORKS = 10;

function networkEntries({ wifi, address, broker }: BoardNetwork, prefix: string): Entry[] {
  if (wifi.length > MOST_NETWORKS) throw cannotStamp(`it has room for ${MOST_NETWORKS} Wi-Fi networks.`);
  const entries: Entry[] = [
    ...wifi.flatMap(({ ssid, password }, at): Entry[] => [
      [`ssid${at}`, ssid, 'the name of a Wi-Fi network', 32],
      [`psk${at}`, password, `the password of the Wi-Fi network "${ssid}"`, 64],
    ]),
    ...Object.entries(address ? { ...address, dns: address.dns ?? address.gateway } : {}).map(([key, value]): Entry => [
      key,
      value,
      'the static address',
      15,
    ]),
    ['broker', broker?.host, "the broker's address", 253],
    ['port', broker?.port, "the broker's port"],
  ];
  return entries.map(([key, ...rest]) => [prefix + key, ...rest]);
}

/** The marker, then `key=value` for each value, each ended by a zero, and zeros to the end. */
export function stampBlock({ texts: { name, ...texts }, network, fallback, settings }: Stamp): Uint8Array {
  const entries: Entry[] = [
    ['name', name, "the device's name", 31],
    ...Object.entries(texts).map(([key, value]): Entry => [key, value, `the ${TITLES[key] ?? key}`]),
    ...networkEntries(network, ''),
    ...(fallback ? networkEntries(fallback, 'old.') : []),
    ...Object.entries(settings).map(([key, value]): Entry => [settingEntityName(key), value, `the setting ${key}`]),
  ];
  const encoder = new TextEncoder();
  const block = new Uint8Array(STAMP_BYTES);
  let { written: end } = encoder.encodeInto(STAMP_MARKER, block);
  for (const [key, value, title, mostBytes = Infinity] of entries) {
    if (value === undefined) continue;
    const { length } = encoder.encode(String(value));
    if (String(value).includes('\0')) throw cannotStamp(`${title} holds a zero byte.`);
    if (length > mostBytes) throw cannotStamp(`${title} has ${length} bytes, and ${mostBytes} fit.`);
    const entry = encoder.encode(`${key}=${value}\0`);
    if (end + entry.length >= STAMP_BYTES)
      throw cannotStamp(`its ${STAMP_BYTES} bytes for values are full before ${title}, which has ${length}.`);
    block.set(entry, end);
    end += entry.length;
  }
  return block;
}

const TITLES: Record<string, string> = {
  user: 'MQTT user name',
  password: 'MQTT password',
  ota: 'password for updates',
  hotspot: "hotspot's password",
  web: "web server's password",
};
