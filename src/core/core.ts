import { join } from 'node:path';
import type { Logger } from 'pino';
import { Auth } from './auth/auth';
import { hearingOf } from './auth/hearing';
import { startBroker } from './broker/broker';
import { Clock } from './clock';
import { announceChanges } from './events/announce-changes';
import { EventLog } from './events/event-log';
import { FeatureContext, type Services } from './feature';
import { startAccounts } from './features/accounts';
import { startAlerts } from './features/alerts';
import { startAssistant } from './features/assistant';
import { startBackups } from './features/backups';
import { startChecks } from './features/checks';
import { startDashboards } from './features/dashboards';
import { startDatabases } from './features/databases';
import { startDefinitions } from './features/definitions';
import { startEsphome } from './features/esphome';
import { startDevices } from './features/devices';
import { startFiles } from './features/files';
import { startFinding } from './features/finding';
import { startFirmware } from './features/firmware';
import { startFlashing } from './features/flashing';
import { startFolders } from './features/folders';
import { startJobs } from './features/jobs';
import { startKits } from './features/kits';
import { startLowCode } from './features/low-code';
import { startChartMarks } from './features/chart-marks';
import { startMetrics } from './features/metrics';
import { startBrokerFeature } from './features/broker';
import { startOpenApi } from './features/openapi';
import { startRecords } from './features/records';
import { startRelay } from './features/relay';
import { startResources } from './features/resources';
import { startRollouts } from './features/rollouts';
import { startSettings } from './features/settings';
import { startSimulatedBoards } from './features/simulated-boards';
import { startSimulations } from './features/simulations';
import { startSites } from './features/sites';
import { startSupport } from './features/support';
import { startTelemetry } from './features/telemetry';
import { startTwins } from './features/twins';
import { startWorkOrders } from './features/work-orders';
import { pageFolderOf } from './http/page-files';
import { Router } from './http/router';
import { startHttpServer, type HttpOptions } from './http/server';
import { redactingLog } from './log';
import { claimDataFolder, copyStarterCache, markStarted, prepareDataFolder } from './open-data-folder';
import { Settings } from './store/settings';
import { Store } from './store/store';
import { StoredSecrets } from './stored-secrets';
import { unlessDiskFull } from './store/disk-space';
import { OwnAuthority } from './tls/own-authority';

export interface CoreOptions {
  dataFolder: string;
  /** The read-only folder with `workspace-data/`, `resources/`, `docs/` and the built interface. */
  appFolder: string;
  log: Logger;
  /** Without it nothing listens, neither HTTP nor MQTT: for commands that only work on the data. */
  http?: HttpOptions;
  mqtt?: { host?: string; port?: number; url?: string };
  restart?: () => void;
}

type Start = <T>(feature: (context: FeatureContext) => T) => T;

/** Each feature comes after those that it needs, and is disposed before them. */
async function startFeatures(start: Start) {
  await start(startAccounts);
  start(startSettings);
  start(startRecords);
  await start(startBackups);
  start(startOpenApi);
  await start(startDatabases);
  const { jobs, reported, runJobs } = await start(startJobs);
  const esphome = start((context) => startEsphome(context, { jobs }));
  const resources = await start(startResources);
  const definitions = await start((context) => startDefinitions(context, { esphome }));
  const sites = await start(startSites);
  const devices = await start((context) => startDevices(context, { definitions, jobs, sites }));
  await start((context) => startFolders(context, { definitions, devices }));
  const telemetry = await start((context) => startTelemetry(context, { devices }));
  await start((context) => startDashboards(context, { devices }));
  const relay = await start((context) => startRelay(context, { definitions, devices }));
  start((context) => startFinding(context, { devices, relay }));
  const alerts = await start((context) => startAlerts(context, { devices, jobs, telemetry }));
  await start((context) => startBrokerFeature(context, { devices }));
  start((context) => startMetrics(context, { devices }));
  const twins = start((context) => startTwins(context, { definitions, devices, esphome, jobs }));
  const simulations = start((context) => startSimulations(context, { definitions, devices, twins }));
  const checks = start((context) => startChecks(context, { definitions, devices, twins }));
  const firmware = await start((context) => startFirmware(context, { devices, esphome, jobs }));
  const flashing = await start((context) =>
    startFlashing(context, { checks, definitions, devices, esphome, firmware, jobs, reported, simulations }),
  );
  await start((context) =>
    startRollouts(context, { checks, definitions, devices, firmware, flashing, jobs, simulations }),
  );
  start((context) => startChartMarks(context, { devices, flashLog: flashing.log, reboots: alerts.reboots }));
  const workOrders = await start((context) =>
    startWorkOrders(context, { checks, devices, firmware, flashing, jobs, sites }),
  );
  const simulatedBoards = start(startSimulatedBoards);
  const support = start((context) => startSupport(context, { esphome }));
  const files = await start(startFiles);
  // The user's code may reach for any of the above as soon as it starts.
  const lowCode = await start((context) => startLowCode(context, { files }));
  await unlessDiskFull(devices.names.settle());
  start((context) => alerts.deliver(context, { lowCode }));
  const kits = await start((context) =>
    startKits(context, {
      definitions,
      devices,
      files,
      firmware,
      jobs,
      lowCode,
      sites,
      telemetry,
      workOrders,
      ...resources,
    }),
  );
  start((context) => startAssistant(context, { definitions, devices, files, lowCode, ...resources }));
  await start(runJobs);
  return {
    definitions,
    devices,
    esphome,
    firmware,
    flashing,
    jobs,
    twins,
    checks,
    simulations,
    simulatedBoards,
    support,
    telemetry,
    resources,
    kits,
    lowCode,
    workOrders,
  };
}

export type Features = Awaited<ReturnType<typeof startFeatures>>;

export interface Core {
  services: Services;
  features: Features;
  /** Empty when nothing listens. */
  url: string;
  /** Of the HTTPS certificate's public key. */
  fingerprint?: string;
  close(): Promise<void>;
}

/** Opens a data folder and runs everything over it. Every host starts here. */
export async function startCore({
  dataFolder,
  appFolder,
  log: hostLog,
  http,
  mqtt,
  restart,
}: CoreOptions): Promise<Core> {
  const secrets = new StoredSecrets();
  const { redactor } = secrets;
  const log = redactingLog(hostLog, redactor);
  const closers: (() => unknown)[] = [];
  const own = <T extends { close(): unknown }>(part: T): T => {
    closers.push(() => part.close());
    return part;
  };
  async function closeAll() {
    for (const close of closers.splice(0).reverse()) {
      try {
        await close();
      } catch (err) {
        log.error({ err }, 'Could not close cleanly');
      }
    }
  }
  let closing: Promise<void> | undefined;
  const close = () => (closing ??= closeAll());

  try {
    const lock = await claimDataFolder(dataFolder);
    closers.push(() => lock.release());
    const starter = join(appFolder, 'workspace-data');
    const starterRecords = join(starter, 'records');
    const isNew = await prepareDataFolder(dataFolder, starter);
    if (isNew) await copyStarterCache(dataFolder, appFolder);

    const store = own(new Store(dataFolder, log, isNew ? starterRecords : undefined));
    const clock = own(await Clock.open(store, dataFolder));
    clock.onJump(() => void lock.renew().catch((err: unknown) => log.warn({ err }, 'Could not renew the lock')));
    const settings = new Settings(await store.table('settings'));
    secrets.watch(store, settings);
    const auth = await Auth.open(store);
    const checkUser = (username: string, password: string, address: string) =>
      auth.checkBrokerPassword(username, password, address).then((account) => account && auth.describe(account));
    const authority = new OwnAuthority(dataFolder);
    const broker = own(
      await startBroker({ ...mqtt, listen: http !== undefined, dataFolder, log, authority, settings, checkUser }),
    );
    auth.onAccessChange((usernames) => usernames.forEach((username) => broker.disconnectUser(username)));
    const events = own(await EventLog.open(dataFolder, settings, clock, broker.bus, log, redactor));
    const router = new Router();
    const services: Services = {
      paths: { data: dataFolder, app: appFolder, starterRecords },
      log,
      store,
      clock,
      settings,
      redactor,
      secrets,
      events,
      auth,
      broker,
      router,
      sources: new Map(),
      trashBins: new Map(),
      listening: http !== undefined,
      restart,
    };
    announceChanges(services);

    const start: Start = (feature) => {
      const context = new FeatureContext(services);
      closers.push(() => context.dispose());
      return feature(context);
    };
    start((context) => context.serve(events.source));
    const features = await startFeatures(start);
    if (isNew) await markStarted(dataFolder);

    const pageFolder = pageFolderOf(appFolder);
    const hearing = hearingOf(broker, services.sources);
    const server =
      http &&
      own(
        await startHttpServer(http, { router, auth, bus: broker.bus, hearing, log, redactor, authority, pageFolder }),
      );
    if (server) await lock.announce(server.url);
    return { services, features, url: server?.url ?? '', fingerprint: server?.fingerprint, close };
  } catch (error) {
    await close();
    throw error;
  }
}
