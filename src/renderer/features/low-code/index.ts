import { lazy } from 'react';
import type { UiFeature } from '../../ui-feature';
import { CreateOverlay } from './create-overlay';

/** Every address that the app has no screen for may be a page of the user's. */
const PageHost = lazy(() => import('./pages/page-host'));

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
    { path: '*', component: PageHost, access: 'user' },
  ],
  pages: [{ path: '*', component: PageHost }],
  overlays: [CreateOverlay],
};
