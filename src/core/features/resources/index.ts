import { resourceEntity } from '@shared/entities/resource';
import type { FeatureContext } from '../../feature';

export async function startResources(context: FeatureContext) {
  const resources = await context.collection(resourceEntity);
  context.serve(resources);
  return { resources };
}
