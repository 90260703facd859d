import { lazy } from 'react';
import type { UiFeature } from '../../ui-feature';

export { KITS_PATH, newKitPath, replaceBoardPath } from './paths';

export const kitsFeature: UiFeature = {
  screens: [
    { path: 'kits', access: 'carryKits', title: 'Field kits', component: lazy(() => import('./kits-screen')) },
    {
      path: 'kits/new',
      access: 'carryKits',
      title: 'Make a field kit',
      component: lazy(() => import('./export/export-screen')),
    },
    { path: 'kits/replace/:name', access: 'flashBoards', component: lazy(() => import('./field/replace-screen')) },
  ],
};
