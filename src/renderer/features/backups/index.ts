import { lazy } from 'react';
import type { UiFeature } from '../../ui-feature';

export const backupsFeature: UiFeature = {
  settingsPanels: [{ section: 'backups', label: 'Backups', component: lazy(() => import('./backups-panel')) }],
};
