import { lazy } from 'react';
import type { UiFeature } from '../../ui-feature';

export { KITS_PATH, newKitPath, replaceBoardPath } from './paths';

export const kitsFeature: UiFeature = {
  screens: [
    { path: 'kits', title: 'Field kits', component: lazy(() => import('./kits-screen')) },
    { path: 'kits/new', title: 'Make a field kit', component: lazy(() => import('./export/export-screen')) },
    { path: 'kits/replace/:name', component: lazy(() => import('./field/replace-screen')) },
  ],
};
