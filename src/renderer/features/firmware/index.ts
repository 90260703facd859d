import { lazy } from 'react';
import type { UiFeature } from '../../ui-feature';

export { followBuild, startBuild } from './builds';
export * from './flash-requests';
export * from './import-files';

export const firmwareFeature: UiFeature = {
  screens: [
    {
      path: 'firmware',
      access: 'flashBoards',
      title: 'Firmware',
      component: lazy(() => import('./firmware-screen')),
      records: { source: 'firmwares', link: (id) => `/admin/firmware?firmware=${encodeURIComponent(id)}` },
    },
  ],
};
