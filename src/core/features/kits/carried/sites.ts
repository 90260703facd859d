import type { Site } from '@shared/entities/site';
import { sameValue } from '@shared/values';
import { keyOf } from '../format/manifest';
import type { Outcome } from '../import/merge-records';
import type { KitParts } from '../parts';

/** The sites of a kit's devices and orders. A kit of the whole fleet also takes those that have no device yet. */
export function sitesFor({ sites }: KitParts, users: { site?: string }[], isWholeFleet: boolean): Site[] {
  const used = new Set(users.map(({ site }) => site));
  return sites.all().filter(({ name }) => isWholeFleet || used.has(name));
}

/** Whether the device will have the network that the kit's firmware was made for. */
export function keepsKitsNetwork(outcomes: Map<string, Outcome>, device: string): boolean {
  const site = outcomes.get(keyOf('devices', device))!.result?.site ?? '';
  const { result, kit } = outcomes.get(keyOf('sites', String(site))) ?? {};
  return ['wifi', 'broker', 'timeZone'].every((field) => sameValue(result?.[field], kit?.[field]));
}
