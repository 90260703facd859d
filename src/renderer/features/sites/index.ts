import { lazy } from 'react';
import { sitePath } from '@shared/sites/paths';
import type { UiFeature } from '../../ui-feature';

export const sitesFeature: UiFeature = {
  screens: [
    {
      path: 'fleet/sites',
      title: 'Sites',
      access: 'viewDevices',
      component: lazy(() => import('./sites-screen')),
      records: { source: 'sites', link: sitePath },
    },
    { path: 'fleet/sites/:name', access: 'viewDevices', component: lazy(() => import('./site-screen')) },
  ],
};
