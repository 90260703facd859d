import { lazy } from 'react';
import { folderPath } from '@shared/folders/paths';
import type { UiFeature } from '../../ui-feature';

export const LinkDialog = lazy(async () => ({ default: (await import('./link-dialog')).LinkDialog }));

export const foldersFeature: UiFeature = {
  screens: [
    {
      path: 'fleet/folders',
      title: 'Linked folders',
      component: lazy(() => import('./folders-screen')),
      records: { source: 'folders', link: (name) => folderPath(name) },
    },
    { path: 'fleet/folders/:name', component: lazy(() => import('./folder-screen')) },
  ],
};
