import { lazy } from 'react';
import type { UiFeature } from '../../ui-feature';

const component = lazy(() => import('./page-host'));

/** Every address that the app has no screen for may be a page of the user's. */
export const pagesFeature: UiFeature = {
  screens: [{ path: '*', component, access: 'user' }],
  pages: [{ path: '*', component }],
};
