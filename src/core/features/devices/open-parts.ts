import { deviceEntity, type Device, type DeviceFields } from '@shared/entities/device';
import { DEVICE_ENDPOINTS } from '@shared/links/device-event';
import { LateDependency } from '../../broker/late-dependency';
import type { FeatureContext } from '../../feature';
import type { Collection } from '../../store/collection';
import { Commands, type PendingRecord } from './commands';
import { Configurations } from './deployment/configurations';
import { Deployments } from './deployment/deployments';
import { Filtering } from './filtering';
import { Fleet } from './fleet/fleet';
import { FleetWatch } from './fleet/fleet-watch';
import type { IssuedRecord } from './deployment/issued';
import { DeviceSessions } from './fleet/sessions';
import type { AlertListener, DeviceDependencies, DeviceParts, Relayed } from './parts';
import { deviceHooks } from './record-hooks';
import { Loans, type Loan } from './loans';
import { nativeDevices, openNativeTables, type Native } from './native';
import { Observations, type Observed } from './fleet/observations';
import { Mirrors, MqttLink } from '../links';
import { Stamps } from './deployment/stamps';
import { WantedSettings } from './wanted-settings';
import { Layouts } from './layouts';
import { DeviceNames, type NameRow } from './names';

/** Opens the feature's tables and makes its parts. Several need each other, and so are handed each other in closures. */
export async function openParts(
  context: FeatureContext,
  { definitions, jobs, sites }: DeviceDependencies,
): Promise<DeviceParts> {
  const { services } = context;
  const { store, broker, clock } = services;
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

  const devices: Collection<DeviceFields> = await context.collection(
    deviceEntity,
    deviceHooks(names, jobs, () => parts),
  );
  for (const item of devices.all()) names.note({ kind: 'create', item });
  const relayed = new LateDependency<Relayed>();
  const layouts = new Layouts(definitions, (device) => {
    const profile = relayed.current?.profileOf(device);
    return native.listOf(device) ?? (profile && { profile });
  });
  /** One link's trouble is none while the other serves. */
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
  const sessions = new DeviceSessions(broker, link);
  const mirrors: Mirrors = new Mirrors(broker, link, {
    isConnectedItself: (name) => sessions.isConnectedItself(name),
    isSimulating: (name) => observations.isSimulating(name),
    recall: (event) => fleet.recall(event),
  });
  const onNews = (name: string) => watch.onNews(name);
  const alerts = new LateDependency<AlertListener>();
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
      alerts.current?.onSessionChange(name);
      void mirrors.review(name);
      commands.deliver(name);
    },
    onSimulationEnd(name) {
      alerts.current?.onSimulationEnd(name);
      commands.drop(name, 'simulated');
      broker.forgetSimulation(name);
    },
    alertsOf: (side) => alerts.current?.alertsOf(side) ?? [],
  });
  const stamps = new Stamps(services, definitions, configurations, deployments, link);
  const wanted: WantedSettings = new WantedSettings(services, definitions, link, fleet, (name) => devices.get(name));
  const watch = new FleetWatch(services, devices, fleet, observations);
  const commands = new Commands(services, pending, link, fleet, sessions, observations, onNews);
  const parts: DeviceParts = {
    definitions,
    sites,
    devices,
    names,
    configurations,
    deployments,
    stamps,
    loans,
    layouts,
    link,
    mirrors,
    native,
    sessions,
    observations,
    fleet,
    watch,
    commands,
    wanted,
    relayed,
    alerts,
    linkProblemOf,
    filtering: new Filtering(devices, sites),
  };
  return parts;
}
