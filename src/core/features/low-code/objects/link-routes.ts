import { permits } from '@shared/accounts/permissions';
import { notFound } from '@shared/api/errors';
import { listQuery } from '@shared/api/list-query';
import { queryItems } from '@shared/records/search';
import { requireAccess } from '../../../auth/auth';
import type { FeatureContext } from '../../../feature';
import type { Objects } from './objects';

const CHOICES_OFFERED = 50;

/** What the pickers of link keys offer. */
export function addLinkRoutes(context: FeatureContext, objects: Objects): void {
  const { references } = context.services.store;
  context.route('GET links', () => objects.linkTargets());
  context.route('GET links/:list', ({ param, query: { search, id }, user }) => {
    const list = param('list');
    if (!objects.linkingTo(list).some((name) => permits(objects.served.get(name), user))) requireAccess('admin', user);
    const target = references.find(list);
    if (!target) throw notFound(`There is no list "${list}" to link to`);
    // By title alone: a search of other fields would tell what they hold to someone who may not read them.
    const choices = target.all().map((item) => ({ id: item.id, title: target.titleOf(item) }));
    const query = listQuery({ search, orderBy: 'title', itemsPerPage: CHOICES_OFFERED });
    const { items } = queryItems(choices, query, ['title']);
    return [...new Set([...choices.filter((choice) => choice.id === id), ...items])];
  });
}
