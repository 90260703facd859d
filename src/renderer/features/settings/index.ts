import { lazy } from 'react';
import type { UiFeature } from '../../ui-feature';

export const settingsFeature: UiFeature = {
  screens: [{ path: 'settings', title: 'Settings', component: lazy(() => import('./settings-screen')) }],
};
