import type { StaticAddress } from '../entities/device';
import type { WifiNetwork } from '../entities/site';
import type { ChipFamily } from './chips';

/** The broker's TLS port and the PEM certificate that a board is to trust, or why there are none. */
export type BoardTls = { port: number; authority: string } | { problem: string };

/** What a device adds to its definition. */
export interface DeviceIdentity {
  /** Also its MQTT user name and topic prefix. */
  name: string;
  /** `host` is used unless the definition's mqtt component names a broker itself. */
  broker: { host: string; port: number; password: string; tls?: BoardTls };
  /** What the names of its secrets start with, in place of `device`. */
  secretPrefix?: string;
  /** Present when updates over the air are enabled. */
  otaPassword?: string;
  /** Its site's, which replace the definition's. */
  wifi?: WifiNetwork[];
  timeZone?: string;
  staticAddress?: StaticAddress;
  substitutions: Record<string, string>;
  modes: DeviceMode[];
  wireguard?: { address: string; privateKey: string; peerEndpoint: string; peerPort: number; peerPublicKey: string };
}

interface DeviceMode {
  name: string;
  max_pressings_per_day: number;
  keep_alives_per_day: number;
  minimum_battery_level: number;
  pressing_currents: { current_hold_down: number; current_hold_count_down: number; current_fail: number }[];
}

/** Everything that ESPHome needs to build one firmware. */
export interface Configuration {
  yaml: string;
  /** The text of its `secrets.yaml`. */
  secrets: string;
  /** Files that the YAML includes, by relative path. */
  files: Record<string, string>;
  /** Each secret's value, for masking in logs. */
  secretValues: string[];
  chip: ChipFamily;
  /** The broker's address as compiled in; absent without MQTT. */
  brokerHost?: string;
  /**
   * Changes whenever the YAML, a secret or an included file does. Generated firmware reports it, retained, on
   * `{device}/version` and as a keep-alive's `fw_version`.
   */
  version: string;
  /** Set where the text is the user's own, with nothing written into it. A build is told these beside it. */
  kept?: { device: string; build?: string };
}
