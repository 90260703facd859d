import type { Device } from '@shared/entities/device';
import type { Smafy } from '@shared/entities/telemetry';
import type { FeatureContext } from '../../feature';
import { serveBroker } from './broker-gate';
import { alertInputs } from './fleet/alert-inputs';
import { followDesigns, followDevices } from './follow-changes';
import { keepWatching } from './keep-watching';
import { addBulkEditRoutes } from './many/bulk-edit';
import { addDeviceRoutes } from './device-routes';
import type { DeviceMessage } from './fleet/fleet';
import { addFleetRoutes } from './fleet-routes';
import { reportsOf } from './fleet/reports';
import type { Side } from './fleet/sessions';
import { openParts } from './open-parts';
import { type AlertListener, type DeviceDependencies, type Relayed } from './parts';
import { addSiteRoutes } from './site-routes';
import { addSpreadsheetRoutes } from './many/spreadsheet';
import type { Loan } from './loans';
import { serveNotes } from './notes';
import { trustIn } from './deployment/trust';

export { mismatchOf, type FirmwareIdentity } from './deployment/firmware-identity';
export type { HostnameMatch } from './native';
export type { DeviceReport } from './fleet/reports';
export type { Stamping } from './deployment/stamps';
export type { DeviceMessage, Loan, Side };
export type DevicesFeature = Awaited<ReturnType<typeof startDevices>>;

/** The devices' records, how each is doing, and the way to it. */
export async function startDevices(context: FeatureContext, dependencies: DeviceDependencies) {
  const { services } = context;
  const parts = await openParts(context, dependencies);
  const { definitions, devices, names, filtering, loans, deployments, stamps, layouts } = parts;
  const { link, mirrors, native, observations, fleet, commands, relayed, alerts } = parts;
  const onNews = (name: string) => parts.watch.onNews(name);
  keepWatching(context, parts);
  followDesigns(context, parts);
  followDevices(context, parts);
  serveBroker(context, parts);
  context.onDispose(() => mirrors.stop());
  native.start();

  context.serve(devices);
  addDeviceRoutes(context, parts);
  addFleetRoutes(context, parts);
  addSiteRoutes(context, parts);
  addBulkEditRoutes(context, parts);
  addSpreadsheetRoutes(context, parts);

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
      ...alertInputs(parts),
      onNews,
      listen: (listener: AlertListener) => alerts.fill(listener),
    },
    /** For telemetry. A message is acknowledged once `keep` has it on disk. */
    keepHistoryWith: (keep: (message: DeviceMessage) => Promise<unknown>) =>
      link.intake((event, sender, bytes) => {
        const message = fleet.receive(event, sender, bytes);
        const judged = message && alerts.current?.hear(message);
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
