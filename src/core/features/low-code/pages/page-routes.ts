import { listQuery } from '@shared/api/list-query';
import { queryItems } from '@shared/records/search';
import type { FeatureContext } from '../../../feature';
import type { Pages } from './pages';

export function addPageRoutes(context: FeatureContext, pages: Pages): void {
  context.route('GET pagecode', ({ query, user }) => pages.codeAt(query.address, user));
  context.route('GET pagelinks', ({ user }) => pages.linksFor(user));
  context.route('GET menus', ({ user }) =>
    queryItems(pages.menusFor(user!), listQuery({ all: true, orderBy: 'name' }), []),
  );
}
