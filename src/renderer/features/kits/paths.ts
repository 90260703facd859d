import type { KitKind } from '@shared/kits/kit';

export const KITS_PATH = '/admin/kits';

/** Without devices, the kit is for all of them. */
export function newKitPath({
  devices,
  site,
  kind,
}: { devices?: string[]; site?: string; kind?: KitKind } = {}): string {
  const query = [
    kind && `kind=${kind}`,
    site && `site=${encodeURIComponent(site)}`,
    devices && `devices=${devices.join(',')}`,
  ]
    .filter(Boolean)
    .join('&');
  return `${KITS_PATH}/new${query && `?${query}`}`;
}

/** With a work order, the screen leads back to it. */
export const replaceBoardPath = (device: string, order?: string) =>
  `${KITS_PATH}/replace/${device}${order ? `?${new URLSearchParams({ order })}` : ''}`;
