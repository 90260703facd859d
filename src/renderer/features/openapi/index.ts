import { lazy } from 'react';
import type { UiFeature } from '../../ui-feature';

export const openApiFeature: UiFeature = {
  settingsPanels: [{ section: 'api', label: 'API', component: lazy(() => import('./api-panel')) }],
};
