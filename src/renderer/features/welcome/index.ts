import { lazy } from 'react';
import type { UiFeature } from '../../ui-feature';

export const welcomeFeature: UiFeature = {
  pages: [{ path: '/', component: lazy(() => import('./home-page')) }],
  screens: [{ path: 'start', title: 'Get started', component: lazy(() => import('./guide-screen')) }],
};
