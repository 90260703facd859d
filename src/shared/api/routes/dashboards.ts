import { dashboardEntity } from '../../entities/dashboard';
import { crudRoutes } from '../entity-routes';
import { defineRoutes } from '../route-spec';

const routes = crudRoutes(dashboardEntity);

export const dashboardRoutes = defineRoutes({
  ...routes,
  'GET dashboards': {
    ...routes['GET dashboards'],
    summary: "List the dashboards that are open to the caller's group",
    access: 'viewDevices',
  },
  'GET dashboards/:id': { ...routes['GET dashboards/:id'], access: 'viewDevices' },
});
