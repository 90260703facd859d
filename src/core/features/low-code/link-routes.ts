import { z } from 'zod';
import { notFound } from '@shared/api/errors';
import { listQuery } from '@shared/api/list-query';
import type { LinkChoice } from '@shared/low-code/code-items';
import { queryItems } from '@shared/records/search';
import { permits, requireAccess } from '../../auth/auth';
import type { FeatureContext } from '../../feature';
import type { Objects } from './objects';

const LINKS = '/adminapi/v1/links';
const CHOICES_OFFERED = 50;

/** What the pickers of link keys offer. */
export function addLinkRoutes(context: FeatureContext, objects: Objects): void {
  const { references } = context.services.store;
  context.route({
    method: 'GET',
    path: LINKS,
    summary: 'The lists that a link key can lead to',
    handle: () => objects.linkTargets(),
  });
  context.route({
    method: 'GET',
    path: `${LINKS}/:list`,
    access: 'user',
    summary: 'Ids and titles of the records that match, for those who may use an object that links to the list',
    query: z.object({ search: z.string().default(''), id: z.string().default('') }),
    handle({ param, query: { search, id }, user }): LinkChoice[] {
      const list = param('list');
      if (!objects.linkingTo(list).some((name) => permits(objects.served.get(name), user)))
        requireAccess('admin', user);
      const target = references.find(list);
      if (!target) throw notFound(`There is no list "${list}" to link to`);
      // By title alone: a search of other fields would tell what they hold to someone who may not read them.
      const choices = target.all().map((item) => ({ id: item.id, title: target.titleOf(item) }));
      const query = listQuery({ search, orderBy: 'title', itemsPerPage: CHOICES_OFFERED });
      const { items } = queryItems(choices, query, ['title']);
      return [...new Set([...choices.filter((choice) => choice.id === id), ...items])];
    },
  });
}
