import { lazy } from 'react';
import { orderPath } from '@shared/work-orders/paths';
import type { UiFeature } from '../../ui-feature';

export const workOrdersFeature: UiFeature = {
  screens: [
    {
      path: 'workorders',
      title: 'Work orders',
      access: 'viewDevices',
      component: lazy(() => import('./orders-screen')),
      records: { source: 'workorders', link: orderPath },
    },
    { path: 'workorders/:id', access: 'viewDevices', component: lazy(() => import('./order-screen')) },
    { path: 'workorders/:id/report', access: 'viewDevices', component: lazy(() => import('./report/report-screen')) },
  ],
};
