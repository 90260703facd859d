import { lazy } from 'react';
import type { UiFeature } from '../../ui-feature';
import { Dock, Launcher } from './launcher';

export const assistantFeature: UiFeature = {
  topBarItems: [Launcher],
  sidePanels: [Dock],
  settingsPanels: [{ section: 'assistant', component: lazy(() => import('./connection-panel')) }],
};
