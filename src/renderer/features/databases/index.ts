import { lazy } from 'react';
import type { UiFeature } from '../../ui-feature';

export const databasesFeature: UiFeature = {
  screens: [
    {
      path: 'databases',
      title: 'Databases',
      component: lazy(() => import('./databases-screen')),
      records: { source: 'databases', link: (id) => `/admin/databases/${encodeURIComponent(id)}` },
    },
    { path: 'databases/:name', component: lazy(() => import('./database-screen')) },
  ],
};
