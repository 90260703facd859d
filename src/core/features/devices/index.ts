import { deviceEntity, type Device, type DeviceFields } from '@shared/entities/device';
import { sameValue } from '@shared/entities/description';
import type { Smafy } from '@shared/entities/telemetry';
import type { DeviceState } from '@shared/devices/device-state';
import { isJobFor } from '@shared/jobs/job';
import { AppError } from '@shared/api/errors';
import { DEVICE_ENDPOINTS } from '@shared/links/device-event';
import type { Profile } from '@shared/profile/profile';
import { LateDependency } from '../../broker/late-dependency';
import type { FeatureContext } from '../../feature';
import type { Collection } from '../../store/collection';
import { unlessDiskFull } from '../../store/disk-space';
import type { Definitions } from '../definitions';
import { alertInputs, type AlertListener } from './fleet/alert-inputs';
import { addBulkEditRoutes } from './many/bulk-edit';
import { Commands, type PendingRecord } from './commands';
import { Configurations } from './deployment/configurations';
import { generatePassword, signInRefusal } from './credentials';
import { Deployments } from './deployment/deployments';
import { addDeviceRoutes } from './device-routes';
import { Filtering } from './filtering';
import { Fleet, type DeviceMessage } from './fleet/fleet';
import { addFleetRoutes } from './fleet-routes';
import { FleetWatch } from './fleet/fleet-watch';
import type { IssuedRecord } from './deployment/issued';
import { reportsOf } from './fleet/reports';
import { Sessions, type Side } from './fleet/sessions';
import { addSiteRoutes } from './site-routes';
import { addSpreadsheetRoutes } from './many/spreadsheet';
import { Loans, type Loan } from './loans';
import { nativeDevices, openNativeTables, type Native } from './native';
import { serveNotes } from './notes';
import { Observations, type Observed } from './fleet/observations';
import { Mirrors, MqttLink } from '../links';
import { Stamps } from './deployment/stamps';
import { WantedSettings } from './wanted-settings';
import { Layouts } from './layouts';
import type { Jobs } from '../jobs';
import type { Sites } from '../sites';
import { DeviceNames, type NameRow } from './names';
import { trustIn } from './deployment/trust';

export { mismatchOf, type FirmwareIdentity } from './deployment/deployments';
export type { AdoptionRequest, HostnameMatch } from './native';
export type { DeviceReport } from './fleet/reports';
export type { Stamping } from './deployment/stamps';
export type { DeviceMessage, Loan, Side };
export type DevicesFeature = Awaited<ReturnType<typeof startDevices>>;

/** What the relay knows of a board that keeps its own MQTT topics. */
interface Relayed {
  /** What it has announced, if it has no file. */
  profileOf(device: Device): Profile | undefined;
  /** That a board which sleeps is not there is no problem. */
  problemOf(device: Device, isAsleep: boolean): string | undefined;
}

const DESIGN_ENTITIES = ['deviceboards', 'devicecores', 'sites'];
const REVIEW_MS = 1000;
const SAVE_MS = 5000;
const LISTED_STATE = ['presence', 'lastSeen', 'lastKeepAlive', 'version', 'battery', 'simulated', 'alerts'] as const;

export async function startDevices(
  context: FeatureContext,
  { definitions, jobs, sites }: { definitions: Definitions; jobs: Jobs; sites: Sites },
) {
  const { services } = context;
  const { store, broker, clock, log } = services;
  const names = new DeviceNames(await store.table<NameRow>('fleet.names'), async (from, to) => {
    await store.references.move(deviceEntity.name, from, to);
    await commands.readdress(to);
  });
  const observations = new Observations(await store.table<Observed>('fleet.observed'), (name) => names.uidOf(name));
  const issued = names.keyed(await store.table<IssuedRecord>('fleet.issued'));
  const pending = names.keyed(await store.table<PendingRecord>('fleet.pending'));
  const loans = new Loans(names.keyed(await store.table<Loan>('fleet.loans')));
  const nativeTables = await openNativeTables(context);
  const configurations = new Configurations(services, definitions, sites, loans);
  const deployments = new Deployments(
    services,
    configurations,
    issued,
    observations,
    loans,
    (name): string | undefined => link.retainedAt(name, DEVICE_ENDPOINTS.build),
  );

  const listedState = (key: keyof DeviceState) => (device: Device) => fleet.stateOf(device)[key];
  const devices: Collection<DeviceFields> = await context.collection<DeviceFields>(deviceEntity, {
    async prepare({ name, mqttPassword = generatePassword(), otaPassword = generatePassword() }, { previous }) {
      if (!previous) return { uid: await names.newUid(name), mqttPassword, otaPassword };
      if (name !== previous.name) await names.free(name);
      return {};
    },
    check({ before, after }) {
      if (after && !before && names.isLive(after.uid!))
        throw new AppError(409, 'duplicate_id', `A kit has brought this device back, as ${names.nameOf(after.uid!)}.`);
      if (before && after && before.name !== after.name && jobs.running().some(({ job }) => isJobFor(job, before.name)))
        throw new AppError(409, 'device_busy', `A job for ${before.name} is under way. Rename it when that has ended.`);
    },
    afterRename: () => names.settle(),
    labels(device) {
      const { presence, version, lastKeepAlive, battery, simulated } = fleet.stateOf(device);
      const marks = [
        lastKeepAlive === undefined && 'never',
        !version && 'not reported',
        deployments.standingOf(device) === 'outdated' && 'outdated',
        simulated && 'simulated',
        battery && (battery.percent === undefined ? `${battery.volts} V` : `${battery.percent}%`),
      ];
      return { presence, version: version ?? undefined, marks: marks.flatMap((mark) => mark || []) };
    },
    computed: {
      ...Object.fromEntries(LISTED_STATE.map((key) => [key, listedState(key)])),
      firmware: (device) => deployments.standingOf(device),
      linkProblem: (device) => linkProblemOf(device),
    },
  });
  for (const item of devices.all()) names.note({ kind: 'create', item });
  const relayed = new LateDependency<Relayed>();
  const layouts = new Layouts(definitions.profiles, (device) => {
    const profile = relayed.current?.profileOf(device);
    return native.listOf(device) ?? (profile && { profile });
  });
  /** Why its board is not reached. One link's trouble is none while the other serves. */
  function linkProblemOf(device: Device): string | undefined {
    const served = mirrors.servedBy(device.name);
    const overApi = served !== 'mqtt' && native.links.viewOf(device)?.problem?.message;
    const isAsleep = fleet.stateOf(device).presence === 'asleep';
    const overMqtt = !mirrors.isReached(device.name) && relayed.current?.problemOf(device, isAsleep);
    return [overApi, overMqtt].filter(Boolean).join(' ') || undefined;
  }
  const link = new MqttLink(broker, (name) => {
    const device = devices.get(name);
    return device && layouts.of(device);
  });
  const sessions = new Sessions(broker, link);
  const mirrors: Mirrors = new Mirrors(broker, link, {
    isConnectedItself: (name) => sessions.isConnectedItself(name),
    isSimulating: (name) => observations.isSimulating(name),
    recall: (event) => fleet.recall(event),
  });
  const onNews = (name: string) => watch.onNews(name);
  let alerts: AlertListener | undefined;
  const native: Native = nativeDevices(context, nativeTables, {
    devices,
    deployments,
    definitions,
    mirrors,
    link,
    observations,
    onNews,
  });
  const fleet: Fleet = new Fleet(devices, observations, sessions, layouts, clock, {
    onNews,
    onSessionChange(name) {
      alerts?.onSessionChange(name);
      void mirrors.review(name);
      commands.deliver(name);
    },
    onSimulationEnd(name) {
      alerts?.onSimulationEnd(name);
      commands.drop(name, 'simulated');
      broker.forgetSimulation(name);
    },
    alertsOf: (side) => alerts?.alertsOf(side) ?? [],
  });
  context.onDispose(clock.onJump((byMs) => fleet.onClockJump(byMs)));
  // The clock may have been set back while Wirebench was closed.
  if (services.listening) observations.retime((time) => Math.min(time, Date.now() - 1));
  const stamps = new Stamps(services, definitions, configurations, deployments, link);
  const wanted: WantedSettings = new WantedSettings(services, definitions, link, fleet, (name) => devices.get(name));
  context.onDispose(wanted.start());
  context.onDispose(
    definitions.definitions.onChange(({ item, before }) => {
      if (sameValue(item.settings, before?.settings)) return;
      for (const { name, deviceDefinition } of devices.all()) if (deviceDefinition === item.name) wanted.deliver(name);
    }),
  );
  const watch = new FleetWatch(services, devices, fleet, observations);
  const commands = new Commands(services, pending, link, fleet, sessions, observations, onNews);
  for (const uid of observations.formerlySimulated) commands.drop(names.nameOf(uid), 'all');
  // The built-in broker has no connections yet. A simulation that still runs somewhere begins anew when it is back.
  if (services.listening && !broker.isExternal) for (const { name } of devices.all()) fleet.endSimulation(name);

  function invalidate(definition?: string): void {
    const affected =
      definition === undefined ? undefined : devices.all().filter((each) => each.deviceDefinition === definition);
    deployments.invalidate(affected);
    layouts.invalidate(affected);
  }
  context.onDispose(store.onChange(({ entity }) => DESIGN_ENTITIES.includes(entity.name) && invalidate()));
  context.onDispose(definitions.definitions.onChange(({ item }) => invalidate(item.name)));
  context.onDispose(definitions.profiles.onChange(invalidate));
  let { boardTls } = broker;
  context.onDispose(broker.onChange(() => boardTls !== (boardTls = broker.boardTls) && deployments.invalidate()));
  context.onDispose(
    devices.onChange((change) => {
      const { kind, item, before } = change;
      const { name } = before ?? item;
      const leavesName = kind === 'delete' || item.name !== name;
      if (leavesName || (before && before.mqttPassword !== item.mqttPassword)) broker.disconnectUser(name);
      if (kind === 'delete') {
        fleet.forget(name);
        commands.drop(name, 'all');
      }
      names.note(change);
      if (kind === 'update') wanted.deliver(item.name);
      if (leavesName || !before) names.settle().catch((err: unknown) => log.error({ err }, 'Could not note a name'));
      if (!leavesName) return;
      mirrors.forget(name);
      sessions.forget(name);
      fleet.endSimulation(item.name);
      broker.forgetSimulation(name);
      // A later device of this name must not start out with this one's values.
      link.clearRetained(name).catch((err: unknown) => log.warn({ err }, `Could not clear the topics of ${name}`));
    }),
  );

  const save = () =>
    unlessDiskFull(observations.save()).catch((err: unknown) =>
      log.error({ err }, "Could not save the devices' state"),
    );
  function review(): void {
    mirrors.reviewAll();
    native.links.reviewStandby();
    watch.review();
  }
  const timers = services.listening ? [setInterval(review, REVIEW_MS), setInterval(save, SAVE_MS)] : [];
  context.onDispose(() => {
    timers.forEach(clearInterval);
    commands.stop();
    watch.stop();
    return Promise.all([save(), names.idle()]);
  });
  context.onDispose(
    broker.devices.fill({
      refusalOf: (name, password) => signInRefusal(devices.get(name), password),
      exists: (name) => devices.get(name) !== undefined,
      isSimulating: (name) => observations.isSimulating(name),
      topicOf(topic) {
        const { device: name, endpoint } = link.addressOf(topic);
        const device = devices.get(name);
        if (!device) return undefined;
        const { commands, secrets } = layouts.of(device);
        return {
          isCommand: commands.has(endpoint),
          isSecret: endpoint === DEVICE_ENDPOINTS.log || secrets.has(endpoint),
        };
      },
      onConnection: (connection, isOpen) => fleet.onConnection(connection, isOpen),
      onSubscription: ({ name }) => commands.deliver(name),
    }),
  );
  context.onDispose(() => mirrors.stop());
  native.start();

  const filtering = new Filtering(devices, sites);
  const parts = {
    devices,
    sites,
    configurations,
    filtering,
    fleet,
    deployments,
    layouts,
    link,
    linkProblemOf,
    native,
    observations,
    commands,
    loans,
    stamps,
    wanted,
  };
  context.serve(devices);
  addDeviceRoutes(context, parts);
  addFleetRoutes(context, parts);
  addSiteRoutes(context, parts);
  addBulkEditRoutes(context, parts);
  addSpreadsheetRoutes(context, parts, definitions);

  return {
    devices,
    filtering,
    names,
    loans,
    notes: await serveNotes(context, devices),
    deployments,
    stamps,
    configurationOf: (name: string) => deployments.issue(devices.require(name)),
    ...trustIn(services.auth, definitions, (name) => devices.require(name)),
    link,
    mirrors,
    onNews,
    relayWith: (relay: Relayed) => relayed.fill(relay),
    /** Makes the board at an address a device, over the native API. Only an admin may ask for it. */
    adopt: native.adoption.adopt.bind(native.adoption),
    /** Which device or definition a board of this name belongs to. */
    matchOf: (hostname: string) => native.adoption.matchOf(hostname),
    nativeLinkOf: (name: string) => native.links.viewOf(devices.require(name)),
    /** For the definitions and hostnames that a kit is about to write. Their addresses then wait for an admin. */
    distrustAddresses: native.distrust,
    /** As far as they are known now. */
    subsystemsOf: (name: string) => layouts.of(devices.require(name)).subsystems,
    /** Those on which any device carries a password. */
    secretEndpoints: () => [...new Set(devices.all().flatMap((device) => [...layouts.of(device).secrets]))],
    /** Waits until its profile is known, or cannot be. Its subsystems and its configuration depend on that. */
    resolved: (name: string) => layouts.resolved(devices.require(name)),
    /** Of its simulation while one runs, else of the real board. */
    stateOf: (name: string) => fleet.stateOf(devices.require(name)),
    boardStateOf: (name: string) => fleet.stateOf(devices.require(name), { name, simulated: false }),
    reportsOf: (device: Device) => reportsOf(parts, device),
    lastKeepAliveOf: (side: Side) => observations.peek(side)?.keepAlive?.ts,
    presenceFactsOf: (name: string) => fleet.presenceFactsOf(devices.require(name), observations.shown(name)),
    commands,
    isConnected: (name: string) => fleet.isConnected(name),
    endSimulation: (name: string) => fleet.endSimulation(name),
    forAlerts: {
      ...alertInputs(parts, sessions),
      onNews,
      listen: (listener?: AlertListener) => void (alerts = listener),
    },
    /** For telemetry. A message is acknowledged once `keep` has it on disk. */
    keepHistoryWith: (keep: (message: DeviceMessage) => Promise<unknown>) =>
      link.intake((event, sender, bytes) => {
        const message = fleet.receive(event, sender, bytes);
        const judged = message && alerts?.hear(message);
        return judged ? Promise.all([keep(message), judged]) : message && keep(message);
      }),
    /** For keep-alives that were stored, here before a crash or on another computer. */
    noteKeepAlive: fleet.noteKeepAlive.bind(fleet),
    smafyOf(name: string): Smafy | undefined {
      const { keepAlive, simulated } = observations.peek(observations.shown(name)) ?? {};
      if (!keepAlive) return undefined;
      const marks = simulated ? { simulated } : {};
      return {
        binId: name,
        last_keep_allive_ts: keepAlive.ts,
        last_keep_alive_data: keepAlive.data,
        raw: keepAlive.raw,
        ...marks,
      };
    },
  };
}
