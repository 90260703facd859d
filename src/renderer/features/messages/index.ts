import { lazy } from 'react';
import type { UiFeature } from '../../ui-feature';
import { FeedListener } from './feed-listener';

export const messagesFeature: UiFeature = {
  screens: [{ path: 'messages', title: 'Messages', component: lazy(() => import('./messages-screen')) }],
  overlays: [FeedListener],
};
