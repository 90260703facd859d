import { lazy } from 'react';
import { dashboardPath } from '@shared/dashboards/paths';
import type { UiFeature } from '../../ui-feature';

export const dashboardsFeature: UiFeature = {
  screens: [
    {
      path: 'fleet/dashboards',
      title: 'Dashboards',
      access: 'viewDevices',
      component: lazy(() => import('./dashboards-screen')),
      records: { source: 'dashboards', link: dashboardPath },
    },
    { path: 'fleet/dashboards/:id', access: 'viewDevices', component: lazy(() => import('./dashboard-screen')) },
  ],
};
