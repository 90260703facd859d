import { lazy } from 'react';
import type { UiFeature } from '../../ui-feature';
import { DiskFullNotice } from './disk-full-notice';

export const supportFeature: UiFeature = {
  settingsPanels: [{ section: 'about', label: 'About', component: lazy(() => import('./about-panel')) }],
  topBarItems: [{ component: DiskFullNotice, access: 'viewDevices' }],
};
