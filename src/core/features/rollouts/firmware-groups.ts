import type { Device } from '@shared/entities/device';
import { getOrInsert } from '@shared/maps';
import type { FirmwareGroup } from '@shared/rollouts/rollout';
import { naturalOrder } from '@shared/text/name-lists';
import { pacer } from '../../pacer';
import type { DevicesFeature } from '../devices';

const ORDER = ['current', 'outdated', 'unknown'];

/** A version is one device's own, since its name and passwords go into it. So they are grouped by what they were made from. */
export async function firmwareGroups(
  { deployments, stateOf, devices: records }: DevicesFeature,
  devices: Device[],
): Promise<FirmwareGroup[]> {
  const groups = new Map<string, Omit<FirmwareGroup, 'devices'> & { sites: Map<string, string[]> }>();
  const pause = pacer();
  for (const device of devices) {
    await pause();
    const { name, deviceDefinition: definition, site = '' } = device;
    if (!records.get(name)) continue;
    const standing = deployments.standingOf(device);
    const revision = deployments.runningRevisionOf(device);
    const older =
      revision === undefined || standing === 'unknown'
        ? (stateOf(name).version ?? 'Not reported')
        : `Revision ${revision}`;
    const label = standing === 'current' ? 'Current' : older;
    const key = JSON.stringify([definition, standing, label]);
    const { sites } = getOrInsert(groups, key, () => ({ definition, standing, label, sites: new Map() }));
    getOrInsert(sites, site, () => []).push(name);
  }
  return Array.from(groups.values(), ({ sites, ...group }) => ({ ...group, devices: Object.fromEntries(sites) })).sort(
    (a, b) =>
      naturalOrder(a.definition, b.definition) ||
      ORDER.indexOf(a.standing) - ORDER.indexOf(b.standing) ||
      naturalOrder(b.label, a.label),
  );
}
