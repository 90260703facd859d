import { lazy } from 'react';
import type { UiFeature } from '../../ui-feature';
import { definitionEditorPath } from './editor-path';

export { DefinitionSheet } from './definition-sheet';
export { fetchStoredHardware } from './stored-hardware';
export { definitionEditorPath };
export const LiveCanvas = lazy(() => import('./canvas/live-canvas'));

export const definitionsFeature: UiFeature = {
  screens: [
    {
      path: 'deviceDefinitions/*',
      title: 'Device definitions',
      component: lazy(() => import('./definitions-screen')),
      records: { source: 'devicedefinitions', link: definitionEditorPath },
    },
    { path: 'deviceBoards/*', title: 'Device boards', component: lazy(() => import('./boards-screen')) },
    { path: 'deviceCores/*', title: 'Device cores', component: lazy(() => import('./cores-screen')) },
    { path: 'deviceSdks/*', title: 'Device SDKs', component: lazy(() => import('./sdks-screen')) },
    { path: 'device-test/*', title: 'Device test', component: lazy(() => import('./device-test-screen')) },
  ],
};
