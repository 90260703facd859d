import { MantineProvider } from '@mantine/core';
import { Notifications } from '@mantine/notifications';
import { QueryClientProvider } from '@tanstack/react-query';
import { createBrowserRouter } from 'react-router';
import { RouterProvider } from 'react-router/dom';
import { queryClient } from './api/queries';
import { accountsFeature } from './features/accounts';
import { alertsFeature } from './features/alerts';
import { assistantFeature } from './features/assistant';
import { authFeature } from './features/auth';
import { brokerFeature } from './features/broker';
import { dashboardsFeature } from './features/dashboards';
import { databasesFeature } from './features/databases';
import { definitionsFeature } from './features/definitions';
import { devicesFeature } from './features/devices';
import { eventsFeature } from './features/events';
import { filesFeature } from './features/files';
import { foldersFeature } from './features/folders';
import { findingFeature } from './features/finding';
import { lowCodeFeature } from './features/low-code';
import { pagesFeature } from './features/pages';
import { jobsFeature } from './features/jobs';
import { kitsFeature } from './features/kits';
import { messagesFeature } from './features/messages';
import { resourcesFeature } from './features/resources';
import { rolloutsFeature } from './features/rollouts';
import { settingsFeature } from './features/settings';
import { sitesFeature } from './features/sites';
import { trashFeature } from './features/trash';
import { welcomeFeature } from './features/welcome';
import { workOrdersFeature } from './features/work-orders';
import { firmwareFeature } from './features/firmware';
import { buildRoutes } from './shell/routes';
import { cssVariables, theme } from './theme';
import { UiFeatures, type UiFeature } from './ui-feature';

const features: UiFeature[] = [
  // Devices and their firmware.
  firmwareFeature,
  jobsFeature,
  definitionsFeature,
  devicesFeature,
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
  authFeature,
  accountsFeature,
  assistantFeature,
  databasesFeature,
  eventsFeature,
  filesFeature,
  findingFeature,
  lowCodeFeature,
  pagesFeature,
  resourcesFeature,
  settingsFeature,
  trashFeature,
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
