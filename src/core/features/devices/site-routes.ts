import type { SiteStatus } from '@shared/sites/site-status';
import { sameValue } from '@shared/values';
import type { FeatureContext } from '../../feature';
import { pacedMap } from '../../pacer';
import type { DeviceParts } from './parts';

export function addSiteRoutes(context: FeatureContext, parts: DeviceParts): void {
  const { configurations, deployments, filtering, fleet, loans, sites } = parts;
  const { broker, events } = context.services;
  const devicesAt = (site: string) => filtering.matching({ site: sites.require(site).name });

  async function statusOf(site: string): Promise<SiteStatus> {
    const devices = await pacedMap(devicesAt(site), (device) => {
      const { name, location, tags, otaEnabled, staticAddress } = device;
      const { presence, simulated, version } = fleet.stateOf(device);
      return {
        name,
        location,
        tags,
        otaEnabled,
        presence,
        simulated,
        version,
        firmware: deployments.standingOf(device),
        staticAddress: staticAddress?.address,
        broker: configurations.brokerFor(device),
      };
    });
    return { here: broker.boardAddress, devices };
  }

  context.route('GET sites/:id/status', ({ param }) => statusOf(param('id')));
  context.route('POST sites/:id/point-here', async ({ param, actor }) => {
    const site = sites.require(param('id'));
    const here = broker.boardAddress;
    // A device from a kit would otherwise go on looking for its bench.
    await loans.begin(
      devicesAt(site.id).flatMap((device) => {
        const loan = loans.of(device);
        return loan && !sameValue(loan.broker, here) ? { ...loan, broker: here, earlierBroker: loan.broker } : [];
      }),
    );
    if (site.broker) await sites.update(site.id, { broker: null }, actor);
    events.record(`sites/point-here/${site.id}`, actor, here);
    return statusOf(site.id);
  });
}
