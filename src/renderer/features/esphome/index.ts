import { lazy } from 'react';
import type { UiFeature } from '../../ui-feature';

export const esphomeFeature: UiFeature = {
  settingsPanels: [{ section: 'esphome', component: lazy(() => import('./esphome-panel')) }],
};
