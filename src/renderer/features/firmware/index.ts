import { lazy } from 'react';
import type { UiFeature } from '../../ui-feature';
import { Dialogs } from './dialogs';

export { downloadFirmware, openFlash, openOta, openUpload } from './open-dialogs';
export const OperatorQuestion = lazy(async () => ({
  default: (await import('./bench/operator-question')).OperatorQuestion,
}));

export const firmwareFeature: UiFeature = {
  screens: [
    {
      path: 'firmware',
      access: 'flashBoards',
      title: 'Firmware',
      component: lazy(() => import('./library/firmware-screen')),
      records: { source: 'firmwares', link: (id) => `/admin/firmware?firmware=${encodeURIComponent(id)}` },
    },
    {
      path: 'bench',
      access: 'flashBoards',
      title: 'Batch flashing',
      component: lazy(() => import('./bench/bench-screen')),
    },
    {
      path: 'monitor',
      access: 'flashBoards',
      title: 'Serial monitor',
      component: lazy(() => import('./monitor/monitor-screen')),
    },
    {
      path: 'flashes',
      access: 'flashBoards',
      title: 'Flash log',
      component: lazy(() => import('./flashes/flashes-screen')),
    },
    {
      path: 'flashes/passports',
      access: 'flashBoards',
      title: 'Board passports',
      component: lazy(() => import('./flashes/passports-screen')),
      records: { source: 'passports' },
    },
  ],
  settingsPanels: [{ section: 'esphome', component: lazy(() => import('./library/esphome-panel')) }],
  overlays: [{ component: Dialogs, access: 'flashBoards' }],
};
