import { notFound } from '@shared/api/errors';
import { allComponents, findComponent } from '@shared/definitions/catalogue';
import { describeComponent } from '@shared/definitions/describe-component';
import type { FeatureContext } from '../../feature';
import type { Esphome } from '../esphome';

const DEPTH = 3;

export function addCatalogueRoutes(context: FeatureContext, esphome: Esphome): void {
  context.route('GET devicecomponents', () => {
    esphome.followInstalled();
    const items = allComponents().map((component) => describeComponent(component));
    return { items, total: items.length, itemsPerPage: items.length, page: 0, pages: 1 };
  });

  context.route('GET devicecomponents/:type', ({ param }) => {
    const component = findComponent(param('type'));
    if (!component) throw notFound(`There is no component "${param('type')}"`);
    return describeComponent(component, DEPTH);
  });

  context.route('GET studio/catalogue', async ({ query }) => {
    esphome.followInstalled();
    return esphome.catalogueUnless(query.unless);
  });
}
