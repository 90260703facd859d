import { lazy } from 'react';
import { rolloutPath } from '@shared/rollouts/paths';
import type { UiFeature } from '../../ui-feature';

export const rolloutsFeature: UiFeature = {
  screens: [
    {
      path: 'fleet/rollouts',
      title: 'Rollouts',
      access: 'viewDevices',
      component: lazy(() => import('./rollouts-screen')),
      records: { source: 'rollouts', link: rolloutPath },
    },
    {
      path: 'fleet/rollouts/new',
      title: 'New rollout',
      access: 'flashBoards',
      component: lazy(() => import('./new-rollout-screen')),
    },
    { path: 'fleet/rollouts/:id', access: 'viewDevices', component: lazy(() => import('./rollout-screen')) },
  ],
};
