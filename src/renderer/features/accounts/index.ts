import { lazy } from 'react';
import type { UiFeature } from '../../ui-feature';
import { SignInAgain } from './sign-in/sign-in-again';

export const accountsFeature: UiFeature = {
  screens: [
    { path: 'users', title: 'Users', component: lazy(() => import('./users-screen')), records: { source: 'accounts' } },
    {
      path: 'groups',
      title: 'Groups',
      component: lazy(() => import('./groups-screen')),
      records: { source: 'groups' },
    },
    {
      path: 'workspaces',
      title: 'Workspaces',
      component: lazy(() => import('./workspaces-screen')),
      records: { source: 'workspaces' },
    },
    { path: 'tokens', title: 'API tokens', component: lazy(() => import('./tokens-screen')) },
  ],
  pages: [
    { path: '/login', component: lazy(() => import('./sign-in/login-page')) },
    { path: '/setup', component: lazy(() => import('./sign-in/setup-page')) },
    { path: '/password', component: lazy(() => import('./sign-in/password-page')) },
  ],
  rootOverlays: [SignInAgain],
};
