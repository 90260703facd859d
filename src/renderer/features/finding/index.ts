import { lazy } from 'react';
import type { UiFeature } from '../../ui-feature';

export { FindButton } from './find-button';

export const findingFeature: UiFeature = {
  screens: [{ path: 'fleet/find', title: 'Find devices', component: lazy(() => import('./find-screen')) }],
};
