import { lazy } from 'react';
import type { UiFeature } from '../../ui-feature';
import { SignInAgain } from './sign-in-again';

export const authFeature: UiFeature = {
  pages: [
    { path: '/login', component: lazy(() => import('./login-page')) },
    { path: '/setup', component: lazy(() => import('./setup-page')) },
    { path: '/password', component: lazy(() => import('./password-page')) },
  ],
  rootOverlays: [SignInAgain],
};
