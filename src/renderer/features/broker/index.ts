import { lazy } from 'react';
import type { UiFeature } from '../../ui-feature';

export { BrokerWarnings } from './broker-warnings';
export { useBrokerSummary } from './use-broker-summary';

export const brokerFeature: UiFeature = {
  screens: [
    { path: 'broker', access: 'flashBoards', title: 'Broker', component: lazy(() => import('./broker-screen')) },
  ],
};
