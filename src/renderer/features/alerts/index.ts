import { lazy } from 'react';
import type { UiFeature } from '../../ui-feature';
import { AlertNotifier } from './alert-notifier';

export { AlertList } from './alert-list';
export { AlertMe } from './alert-me';

export const alertsFeature: UiFeature = {
  screens: [
    { path: 'fleet/alerts', title: 'Alerts', access: 'viewDevices', component: lazy(() => import('./alerts-screen')) },
    {
      path: 'fleet/alerts/rules',
      title: 'Alert rules',
      access: 'viewDevices',
      component: lazy(() => import('./rules-screen')),
      records: { source: 'alertrules' },
    },
    { path: 'fleet/alerts/notifiers', title: 'Notifiers', component: lazy(() => import('./notifiers-screen')) },
    { path: 'fleet/alerts/deliveries', title: 'Deliveries', component: lazy(() => import('./deliveries-screen')) },
  ],
  overlays: [{ component: AlertNotifier, access: 'viewDevices' }],
};
