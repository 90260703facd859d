import { lazy } from 'react';
import type { UiFeature } from '../../ui-feature';

export const resourcesFeature: UiFeature = {
  screens: [
    {
      path: 'resources',
      access: 'viewDevices',
      title: 'Resources',
      component: lazy(() => import('./resources-screen')),
      records: { source: 'resources' },
    },
  ],
};
