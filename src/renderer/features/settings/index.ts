import { lazy } from 'react';
import type { UiFeature } from '../../ui-feature';
import { DiskFullNotice } from './disk-full-notice';

export const settingsFeature: UiFeature = {
  screens: [{ path: 'settings', title: 'Settings', component: lazy(() => import('./settings-screen')) }],
  topBarItems: [{ component: DiskFullNotice, access: 'viewDevices' }],
  settingsPanels: [
    { section: 'backups', label: 'Backups', component: lazy(() => import('./backups-panel')) },
    { section: 'api', label: 'API', component: lazy(() => import('./api-panel')) },
    { section: 'about', label: 'About', component: lazy(() => import('./about-panel')) },
  ],
};
