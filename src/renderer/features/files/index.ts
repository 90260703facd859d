import { lazy } from 'react';
import type { UiFeature } from '../../ui-feature';
import { EditFileOverlay } from './edit-file-overlay';

export const filesFeature: UiFeature = {
  screens: [{ path: 'files/*', title: 'Files', component: lazy(() => import('./files-screen')) }],
  overlays: [EditFileOverlay],
};
