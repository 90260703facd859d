import { z } from 'zod';
import { wireguardPeerSchema, type Device } from '@shared/entities/device';
import { notFound } from '@shared/api/errors';
import type { DeviceView, MonitorValue } from '@shared/fleet/device-state';
import { valueOfText } from '@shared/fleet/payload';
import type { FeatureContext } from '../../feature';
import { deletedReply, type RouteRequest } from '../../http/route';
import { generatePassword } from './credentials';
import type { DeviceParts } from './parts';
import { generatePrivateKey, peerEntryOf, publicKeyOf } from './wireguard';

const DEVICE = '/adminapi/v1/devices/:id';
const SUBSYSTEM = `${DEVICE}/subsystems/:subsystem`;

function named<T extends { name: string }>(items: T[], kind: string, name: string): T {
  const item = items.find((candidate) => candidate.name === name);
  if (item) return item;
  throw notFound(`There is no ${kind} "${name}". There are: ${items.map((each) => each.name).join(', ') || 'none'}`);
}

export function addDeviceRoutes(context: FeatureContext, parts: DeviceParts): void {
  const { devices, fleet, configurations, observations, commands } = parts;
  const { broker, clock } = context.services;
  const deviceOf = ({ param }: Pick<RouteRequest, 'param'>) => devices.require(param('id'));
  const subsystemOf = (request: Pick<RouteRequest, 'param'>) =>
    named(configurations.layoutOf(deviceOf(request)).subsystems, 'subsystem', request.param('subsystem'));

  function latestValue({ name }: Device, endpoint: string): MonitorValue | undefined {
    // An external broker does not say whether the board or a simulation left a retained value.
    const isBoards = !observations.peek({ name, simulated: true });
    const retained = isBoards ? broker.retained.get(`${name}/${endpoint}`) : undefined;
    const heard = observations.peek(observations.shown(name))?.values[endpoint];
    return heard ?? (retained && { text: retained.payload.toString() });
  }

  const tunnelOf = ({ name, wgConfig }: Device) =>
    wgConfig ? { publicKey: publicKeyOf(wgConfig.privateKey), peerEntry: peerEntryOf(name, wgConfig) } : null;

  context.route({
    method: 'GET',
    path: `${DEVICE}/yaml`,
    summary: "A device's ESPHome configuration and its secrets.yaml",
    handle(request) {
      const { yaml, secrets, files, version } = configurations.issue(deviceOf(request));
      return { yaml, secrets, files, version };
    },
  });
  context.route({
    method: 'GET',
    path: `${DEVICE}/state`,
    summary: "A device's presence, subsystems, latest values and pending commands",
    handle(request): DeviceView {
      const device = deviceOf(request);
      const { subsystems, monitors } = configurations.layoutOf(device);
      const values = [...monitors].map((endpoint) => [endpoint, latestValue(device, endpoint)]);
      return {
        ...fleet.stateOf(device),
        firmware: configurations.standingOf(device),
        problem: configurations.problemOf(device),
        subsystems,
        values: Object.fromEntries(values),
        pending: commands.pendingFor(device.name),
      };
    },
  });
  context.route({
    method: 'GET',
    path: `${DEVICE}/diff`,
    summary: 'The configuration that a device runs, beside the one that its definition gives now',
    handle: (request) => configurations.diffOf(deviceOf(request)),
  });
  context.route({
    method: 'POST',
    path: `${SUBSYSTEM}/actions/:action`,
    summary: 'Send an action to a device, or hold it until the device wakes',
    body: z.object({ value: z.unknown().optional() }).optional(),
    handle(request) {
      const subsystem = subsystemOf(request);
      const action = named(subsystem.actions, 'action', request.param('action'));
      return commands.send(deviceOf(request), subsystem, action, request.body?.value, request.actor);
    },
  });
  context.route({
    method: 'GET',
    path: `${SUBSYSTEM}/monitors/:monitor`,
    summary: "A monitor's latest value and its age",
    handle(request) {
      const device = deviceOf(request);
      const { endpoint } = named(subsystemOf(request).monitors, 'monitor', request.param('monitor'));
      const now = clock.now();
      const latest = latestValue(device, endpoint);
      return {
        topic: `${device.name}/${endpoint}`,
        value: latest ? valueOfText(latest.text) : null,
        text: latest?.text ?? null,
        at: latest?.at ?? null,
        ageSeconds: latest?.at ? (now - latest.at) / 1000 : null,
        simulated: fleet.stateOf(device).simulated,
      };
    },
  });
  context.route({
    method: 'POST',
    path: `${DEVICE}/pending/:command/delete`,
    summary: 'Cancel a pending command',
    handle: (request) => commands.cancel(deviceOf(request).name, request.param('command')).then(deletedReply),
  });
  context.route({
    method: 'POST',
    path: `${DEVICE}/rotate-password`,
    summary: 'Give a device a new broker password. It is shut out until it is flashed again',
    handle: (request) => devices.update(deviceOf(request).id, { mqttPassword: generatePassword() }, request.actor),
  });
  context.route({
    method: 'GET',
    path: `${DEVICE}/wireguard`,
    summary: "A device's WireGuard public key and the server's peer entry",
    handle: (request) => tunnelOf(deviceOf(request)),
  });
  context.route({
    method: 'POST',
    path: `${DEVICE}/wireguard`,
    summary: 'Generate WireGuard keys for a device',
    body: wireguardPeerSchema,
    async handle(request) {
      const privateKey = generatePrivateKey();
      const wgConfig = { ...request.body, privateKey, publicKey: publicKeyOf(privateKey) };
      return tunnelOf(await devices.update(deviceOf(request).id, { wgConfig }, request.actor));
    },
  });
}
