import { lazy } from 'react';
import type { UiFeature } from '../../ui-feature';
import { CreateOverlay } from './create-overlay';

export const lowCodeFeature: UiFeature = {
  screens: [
    {
      path: 'objects',
      title: 'Objects',
      component: lazy(() => import('./objects-screen')),
      records: { source: 'objects' },
    },
    { path: 'apis', title: 'APIs', component: lazy(() => import('./apis-screen')), records: { source: 'apis' } },
    { path: 'pages', title: 'Pages', component: lazy(() => import('./pages-screen')), records: { source: 'pages' } },
    { path: 'tasks', title: 'Tasks', component: lazy(() => import('./tasks-screen')), records: { source: 'tasks' } },
    { path: 'tokens', title: 'API tokens', component: lazy(() => import('./tokens-screen')) },
  ],
  overlays: [CreateOverlay],
};
