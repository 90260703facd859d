import { lazy } from 'react';
import type { UiFeature } from '../../ui-feature';

export const eventsFeature: UiFeature = {
  screens: [{ path: 'events', title: 'Events', component: lazy(() => import('./events-screen')) }],
};
