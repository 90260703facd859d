import { lazy } from 'react';
import { orderPath } from '@shared/work-orders/paths';
import type { UiFeature } from '../../ui-feature';

export const workOrdersFeature: UiFeature = {
  screens: [
    {
      path: 'fleet/workorders',
      title: 'Work orders',
      access: 'viewDevices',
      component: lazy(() => import('./orders-screen')),
      records: { source: 'workorders', link: orderPath },
    },
    { path: 'fleet/workorders/:id', access: 'viewDevices', component: lazy(() => import('./order-screen')) },
    {
      path: 'fleet/workorders/:id/report',
      access: 'viewDevices',
      component: lazy(() => import('./report/report-screen')),
    },
  ],
};
