import { lazy } from 'react';
import type { UiFeature } from '../../ui-feature';

export const recordsFeature: UiFeature = {
  screens: [{ path: 'trash', title: 'Trash', component: lazy(() => import('./trash-screen')) }],
};
