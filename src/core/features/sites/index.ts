import { siteEntity } from '@shared/entities/site';
import type { FeatureContext } from '../../feature';

export type Sites = Awaited<ReturnType<typeof startSites>>;

/** The places where devices are installed, each with its network. */
export async function startSites(context: FeatureContext) {
  const sites = await context.collection(siteEntity);
  context.serve(sites);
  return sites;
}
