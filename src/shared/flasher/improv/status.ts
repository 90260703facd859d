import type { FlashFailure } from '../flash-error';

/** What a board says of itself. */
export interface ImprovIdentity {
  name: string;
  firmware: string;
  version: string;
  chip: string;
}

export interface ImprovBoard extends ImprovIdentity {
  /** `set` means that it has a network to join, which ESPHome says whether or not it is connected. */
  wifi: 'unavailable' | 'unset' | 'set';
  urls: string[];
}

export interface SeenNetwork {
  ssid: string;
  /** In dBm. */
  signal?: number;
  isOpen: boolean;
}

/** A conversation with the board on one port. It never holds a password. */
export interface ImprovStatus {
  /** `starting` is `asking`, of a board that was heard to restart. After `ended` the port is free. */
  step: 'asking' | 'starting' | 'ready' | 'joining' | 'joined' | 'ended';
  board?: ImprovBoard;
  /** Absent while the board is asked for them. */
  networks?: SeenNetwork[];
  /** Why there are no `networks`. */
  scanProblem?: string;
  /** The network that it is joining, or has joined. */
  ssid?: string;
  failure?: FlashFailure;
}

export const describeIdentity = ({ name, firmware, version, chip }: ImprovIdentity) =>
  [name, `${firmware} ${version}`.trim(), chip].filter(Boolean).join(' · ');

export const describeNetwork = ({ signal, isOpen }: SeenNetwork) =>
  [signal && `${signal} dBm`, isOpen ? 'open' : 'password'].filter(Boolean).join(', ');

export const NO_WIFI = 'This board has no Wi-Fi, or its firmware has switched it off.';

/** The board's text as an address that a link may lead to. */
export function webAddressIn(text: string): URL | undefined {
  const url = /^https?:\/\//i.test(text) && URL.canParse(text) ? new URL(text) : undefined;
  // Before an @, any host's name can be put on show.
  return url?.username || url?.password ? undefined : url;
}

/** Where the board itself is. A URL with any other host is its maker's page. */
export function hostOf({ name, urls }: ImprovBoard): string {
  const own = urls.map((url) => webAddressIn(url)?.hostname).find((host) => host && /^[\d.]+$|\.local$/.test(host));
  return own ?? (/^[\w-]{1,63}$/.test(name) ? `${name}.local` : '');
}
