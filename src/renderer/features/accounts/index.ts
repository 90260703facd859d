import { lazy } from 'react';
import type { UiFeature } from '../../ui-feature';

export const accountsFeature: UiFeature = {
  screens: [
    { path: 'users', title: 'Users', component: lazy(() => import('./users-screen')), records: { source: 'accounts' } },
    {
      path: 'groups',
      title: 'Groups',
      component: lazy(() => import('./groups-screen')),
      records: { source: 'groups' },
    },
    {
      path: 'workspaces',
      title: 'Workspaces',
      component: lazy(() => import('./workspaces-screen')),
      records: { source: 'workspaces' },
    },
  ],
};
