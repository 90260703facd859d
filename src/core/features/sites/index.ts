import { siteEntity } from '@shared/entities/site';
import type { FeatureContext } from '../../feature';

export type Sites = Awaited<ReturnType<typeof startSites>>;

/** The places where devices are installed, each with its network. */
export async function startSites(context: FeatureContext) {
  const sites = await context.collection(siteEntity, {
    labels: ({ wifi, broker }) => ({ ssid: wifi.map(({ ssid }) => ssid), broker: broker || 'This installation' }),
  });
  context.serve(sites);
  return sites;
}
