import { siteEntity } from '../../entities/site';
import type { SiteStatus } from '../../sites/site-status';
import { crudRoutes } from '../entity-routes';
import { answer, defineRoutes } from '../route-spec';

export const siteRoutes = defineRoutes({
  ...crudRoutes(siteEntity),
  'GET sites/:id/status': {
    summary: "A site's devices, which of them are outdated, and where each is to look for the broker",
    access: 'viewDevices',
    answer: answer<SiteStatus>(),
  },
  'POST sites/:id/point-here': {
    summary: "Clear a site's broker, so that the next firmware of its devices looks for this computer",
    access: 'editSites',
    answer: answer<SiteStatus>(),
  },
});
