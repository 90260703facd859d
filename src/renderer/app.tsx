import { MantineProvider } from '@mantine/core';
import { Notifications } from '@mantine/notifications';
import { QueryClientProvider } from '@tanstack/react-query';
import { createBrowserRouter } from 'react-router';
import { RouterProvider } from 'react-router/dom';
import { queryClient } from './api/queries';
import { accountsFeature } from './features/accounts';
import { alertsFeature } from './features/alerts';
import { assistantFeature } from './features/assistant';
import { backupsFeature } from './features/backups';
import { brokerFeature } from './features/broker';
import { dashboardsFeature } from './features/dashboards';
import { databasesFeature } from './features/databases';
import { definitionsFeature } from './features/definitions';
import { devicesFeature } from './features/devices';
import { esphomeFeature } from './features/esphome';
import { eventsFeature } from './features/events';
import { filesFeature } from './features/files';
import { findingFeature } from './features/finding';
import { firmwareFeature } from './features/firmware';
import { flashingFeature } from './features/flashing';
import { foldersFeature } from './features/folders';
import { jobsFeature } from './features/jobs';
import { kitsFeature } from './features/kits';
import { lowCodeFeature } from './features/low-code';
import { messagesFeature } from './features/messages';
import { openApiFeature } from './features/openapi';
import { recordsFeature } from './features/records';
import { resourcesFeature } from './features/resources';
import { rolloutsFeature } from './features/rollouts';
import { settingsFeature } from './features/settings';
import { sitesFeature } from './features/sites';
import { supportFeature } from './features/support';
import { telemetryFeature } from './features/telemetry';
import { welcomeFeature } from './features/welcome';
import { workOrdersFeature } from './features/work-orders';
import { buildRoutes } from './shell/routes';
import { cssVariables, theme } from './theme';
import { UiFeatures, type UiFeature } from './ui-feature';

const features: UiFeature[] = [
  // Devices and their firmware.
  firmwareFeature,
  flashingFeature,
  esphomeFeature,
  jobsFeature,
  definitionsFeature,
  devicesFeature,
  telemetryFeature,
  dashboardsFeature,
  alertsFeature,
  foldersFeature,
  rolloutsFeature,
  sitesFeature,
  messagesFeature,
  brokerFeature,
  kitsFeature,
  workOrdersFeature,

  // The platform.
  accountsFeature,
  assistantFeature,
  databasesFeature,
  eventsFeature,
  filesFeature,
  findingFeature,
  lowCodeFeature,
  resourcesFeature,
  settingsFeature,
  backupsFeature,
  openApiFeature,
  supportFeature,
  recordsFeature,
  welcomeFeature,
];

const router = createBrowserRouter(buildRoutes(features));

export function App() {
  return (
    <MantineProvider theme={theme} cssVariablesResolver={cssVariables} defaultColorScheme="auto">
      <QueryClientProvider client={queryClient}>
        <UiFeatures value={features}>
          <Notifications position="bottom-left" containerWidth={360} limit={3} />
          <RouterProvider router={router} />
        </UiFeatures>
      </QueryClientProvider>
    </MantineProvider>
  );
}
