import { eventEntity } from '../../entities/event';
import { resourceEntity } from '../../entities/resource';
import { crudRoutes, readRoutes } from '../entity-routes';
import { accountRoutes } from './accounts';
import { alertRoutes } from './alerts';
import { assistantRoutes } from './assistant';
import { backupRoutes } from './backups';
import { brokerRoutes } from './broker';
import { checkRoutes } from './checks';
import { dashboardRoutes } from './dashboards';
import { databaseRoutes } from './databases';
import { definitionRoutes } from './definitions';
import { deviceRoutes } from './devices';
import { esphomeRoutes } from './esphome';
import { fileRoutes } from './files';
import { findingRoutes } from './finding';
import { firmwareRoutes } from './firmware';
import { flashingRoutes } from './flashing';
import { folderRoutes } from './folders';
import { jobRoutes } from './jobs';
import { kitRoutes } from './kits';
import { lowCodeRoutes } from './low-code';
import { metricRoutes } from './metrics';
import { openApiRoutes } from './openapi';
import { recordRoutes } from './records';
import { rolloutRoutes } from './rollouts';
import { settingsRoutes } from './settings';
import { simulatedBoardRoutes } from './simulated-boards';
import { simulationRoutes } from './simulations';
import { siteRoutes } from './sites';
import { supportRoutes } from './support';
import { telemetryRoutes } from './telemetry';
import { workOrderRoutes } from './work-orders';

/** Every route but those that users' own code adds. The core serves them from here, and clients take their types. */
export const routes = {
  ...readRoutes(eventEntity),
  ...crudRoutes(resourceEntity),
  ...accountRoutes,
  ...alertRoutes,
  ...assistantRoutes,
  ...backupRoutes,
  ...brokerRoutes,
  ...checkRoutes,
  ...dashboardRoutes,
  ...databaseRoutes,
  ...definitionRoutes,
  ...deviceRoutes,
  ...esphomeRoutes,
  ...fileRoutes,
  ...findingRoutes,
  ...firmwareRoutes,
  ...flashingRoutes,
  ...folderRoutes,
  ...jobRoutes,
  ...kitRoutes,
  ...lowCodeRoutes,
  ...metricRoutes,
  ...openApiRoutes,
  ...recordRoutes,
  ...rolloutRoutes,
  ...settingsRoutes,
  ...simulatedBoardRoutes,
  ...simulationRoutes,
  ...siteRoutes,
  ...supportRoutes,
  ...telemetryRoutes,
  ...workOrderRoutes,
};
