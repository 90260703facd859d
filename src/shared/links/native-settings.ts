import type { Design } from '../definitions/design';
import { placeReader } from '../definitions/import/place-reader';
import { Places } from '../definitions/import/places';
import { secondsIn } from '../definitions/param-kinds';
import { isYes } from '../definitions/yaml/booleans';
import { isPlainObject } from '../values';
import { apiKeySchema, NATIVE_PORT, nativeAddressIn, nativeAddressText } from './native-address';

/** What a configuration says about reaching its boards over the native API. */
export interface NativeSettings {
  name: string;
  addsMacSuffix: boolean;
  /** Its `use_address`, or its one static address. */
  fixedHost?: string;
  domain: string;
  port: number;
  key?: string;
  /** It names a key whose value is missing, or is no key. */
  lacksKey: boolean;
  /** From one waking to the next, if it has `deep_sleep` with a duration. */
  cycleSeconds?: number;
}

const NETWORKS = ['wifi', 'ethernet', 'openthread'];
const MAC_SUFFIX = /-[0-9a-f]{6}$/;

/** `plug` for `plug-a1b2c3`, which is what `name_add_mac_suffix` makes of it. */
export const withoutMacSuffix = (hostname: string) => hostname.replace(MAC_SUFFIX, '');

/** Nothing if it has no `api:`. It reads the text, since ESPHome's answer may be far off. */
export function nativeSettingsOf(
  design: Pick<Design, 'yaml' | 'files' | 'secrets' | 'profile'>,
): NativeSettings | undefined {
  const places = new Places(design);
  if (!(design.profile?.hasApi ?? places.sections().includes('api'))) return undefined;
  const read = placeReader(places, design.secrets);
  const at = (...keys: string[]) => read(places.at(...keys).find(({ value }) => value != null));
  const ofNetwork = (...keys: string[]) => NETWORKS.map((each) => at(each, ...keys)?.toString()).find(Boolean);
  const perNetwork = new Set(
    places
      .at('wifi', 'networks')
      .flatMap(read)
      .flatMap((each) =>
        isPlainObject(each) && isPlainObject(each.manual_ip) ? String(each.manual_ip.static_ip) : [],
      ),
  );
  const key = apiKeySchema.safeParse(at('api', 'encryption', 'key')).data;
  const secondsOf = (duration: string) => secondsIn(at('deep_sleep', duration)) || 0;
  return {
    name: String(at('esphome', 'name') ?? design.profile?.name ?? ''),
    addsMacSuffix: isYes(at('esphome', 'name_add_mac_suffix')),
    fixedHost:
      ofNetwork('use_address') ??
      ofNetwork('manual_ip', 'static_ip') ??
      (perNetwork.size === 1 ? [...perNetwork][0] : undefined),
    domain: ofNetwork('domain') ?? '.local',
    port: Number(at('api', 'port') ?? NATIVE_PORT),
    key,
    lacksKey: !key && places.at('api', 'encryption', 'key').some(({ value }) => value != null),
    cycleSeconds: secondsOf('sleep_duration') ? secondsOf('sleep_duration') + secondsOf('run_duration') : undefined,
  };
}

/** Where the board of this name is. Nothing if the name lacks its MAC suffix, or what the file gives is no address. */
export function addressBy({ name, addsMacSuffix, fixedHost, domain, port }: NativeSettings, hostname = name) {
  const isSuffixed = addsMacSuffix && hostname !== name;
  const host = (isSuffixed ? undefined : fixedHost) ?? (addsMacSuffix && !isSuffixed ? '' : hostname + domain);
  const address = nativeAddressText({ host, port });
  return nativeAddressIn(address) && address;
}
