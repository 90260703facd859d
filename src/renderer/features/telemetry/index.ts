import { lazy } from 'react';
import type { UiFeature } from '../../ui-feature';

export { describeMonitors, historyQuery, lineOf, refetchIntervalOf, spanOf } from './device-history';
export { showDownload } from './download-form';
export { withHeldValues } from './held-values';
export { RetentionNote } from './retention-note';
export { TimeWindowBar } from './time-window-bar';
export { useTimeWindow, type TimeWindow } from './use-time-window';

export const telemetryFeature: UiFeature = {
  settingsPanels: [{ section: 'telemetry', component: lazy(() => import('./history-usage')) }],
};
