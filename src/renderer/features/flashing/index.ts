import { lazy } from 'react';
import type { UiFeature } from '../../ui-feature';
import { Dialogs } from './dialogs';

export const OperatorQuestion = lazy(async () => ({
  default: (await import('./bench/operator-question')).OperatorQuestion,
}));

export const FirstBoardDialog = lazy(() => import('./first-board/first-board-dialog'));

export const flashingFeature: UiFeature = {
  screens: [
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
      component: lazy(() => import('./log/flashes-screen')),
    },
    {
      path: 'flashes/passports',
      access: 'flashBoards',
      title: 'Board passports',
      component: lazy(() => import('./log/passports-screen')),
      records: { source: 'passports' },
    },
  ],
  overlays: [{ component: Dialogs, access: 'flashBoards' }],
};
