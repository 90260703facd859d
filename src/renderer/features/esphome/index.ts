import { lazy } from 'react';
import type { UiFeature } from '../../ui-feature';

export const EsphomePanel = lazy(() => import('./esphome-panel'));

export const esphomeFeature: UiFeature = {
  settingsPanels: [{ section: 'esphome', component: EsphomePanel }],
};
