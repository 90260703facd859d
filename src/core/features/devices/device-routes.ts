import type { Rights } from '@shared/accounts/permissions';
import { withinOneFolder } from '@shared/definitions/import/one-folder';
import { isAdopted, type Device } from '@shared/entities/device';
import { notFound } from '@shared/api/errors';
import { SECRET_MASK } from '@shared/entities/entity';
import type { MonitorValue } from '@shared/devices/device-state';
import { valueOfText } from '@shared/links/payload';
import { topicOf } from '@shared/links/mqtt-topics';
import { readingIn } from '@shared/profile/readings';
import type { FeatureContext } from '../../feature';
import { deletedReply, type RouteRequest } from '../../http/route';
import { QueuePerKey } from '../../queue-per-key';
import { generatePassword } from './credentials';
import type { DeviceParts } from './parts';
import { generatePrivateKey, peerEntryOf, publicKeyOf } from './wireguard';

type Naming<Param extends string> = Pick<RouteRequest<unknown, unknown, Param>, 'param'>;

/** Long enough for a usual configuration. A page is told when a slower one is done. */
const STATE_WAITS_SECONDS = 5;

function named<T extends { name: string }>(items: T[], kind: string, name: string): T {
  const item = items.find((candidate) => candidate.name === name);
  if (item) return item;
  throw notFound(`There is no ${kind} "${name}". There are: ${items.map((each) => each.name).join(', ') || 'none'}`);
}

export function addDeviceRoutes(context: FeatureContext, parts: DeviceParts): void {
  const { devices, fleet, deployments, layouts, link, observations, commands, stamps, wanted } = parts;
  const { clock } = context.services;
  /** Two changes to different settings must both hold. */
  const settingTurns = new QueuePerKey();
  const deviceOf = ({ param }: Naming<'id'>) => devices.require(param('id'));
  async function subsystemOf(request: Naming<'id' | 'subsystem'>) {
    const name = request.param('subsystem');
    const known = () => layouts.of(deviceOf(request)).subsystems;
    if (!known().some((subsystem) => subsystem.name === name)) await layouts.listed(deviceOf(request));
    return named(known(), 'subsystem', name);
  }

  function latestValue(device: Device, endpoint: string, user?: Rights): MonitorValue | undefined {
    const { name } = device;
    // An external broker does not say whether the board or a simulation left a retained value.
    const isBoards = !observations.peek({ name, simulated: true });
    const retained = isBoards ? link.retainedAt(name, endpoint) : undefined;
    const heard = observations.peek(observations.shown(name))?.values[endpoint];
    const value = heard ?? (retained === undefined ? undefined : { text: retained });
    const isHidden = value?.text && !user?.admin && layouts.of(device).secrets.has(endpoint);
    return isHidden ? { ...value, text: SECRET_MASK } : value;
  }

  const tunnelOf = ({ name, wgConfig }: Device) =>
    wgConfig ? { publicKey: publicKeyOf(wgConfig.privateKey), peerEntry: peerEntryOf(name, wgConfig) } : null;

  context.route('GET devices/:id/yaml', async (request) => {
    await layouts.resolved(deviceOf(request));
    const configuration = deployments.issue(deviceOf(request));
    const { yaml, secrets, files, version } = {
      ...configuration,
      ...(!configuration.kept && withinOneFolder(configuration)),
    };
    return { yaml, secrets, files, version };
  });
  context.route('GET devices/:id/state', async (request) => {
    const profile = await layouts.listed(deviceOf(request), STATE_WAITS_SECONDS);
    const device = deviceOf(request);
    const { subsystems, monitors } = layouts.of(device);
    const values = [...monitors].map((endpoint) => [endpoint, latestValue(device, endpoint, request.user)]);
    return {
      ...fleet.stateOf(device),
      firmware: deployments.standingOf(device),
      problem: isAdopted(device) ? undefined : deployments.problemOf(device),
      keepsIdentity: parts.configurations.keepsIdentity(device),
      linkProblem: parts.linkProblemOf(device),
      native: parts.native.links.viewOf(device),
      health: fleet.healthOf(device),
      subsystems,
      profile,
      values: Object.fromEntries(values),
      fallback: stamps.fallbackInUse(device),
      pending: commands
        .pendingFor(device.name)
        .map(({ shown, ...command }) => ({ ...command, payload: shown ?? command.payload })),
    };
  });
  context.route('GET devices/:id/settings', (request) => wanted.statesOf(deviceOf(request)));
  context.route('POST devices/:id/settings', (request) =>
    settingTurns.add(request.param('id'), async () => {
      const settings = wanted.changed(deviceOf(request), request.body);
      return wanted.statesOf(await devices.update(deviceOf(request).id, { settings }, request.actor));
    }),
  );
  context.route('GET devices/:id/diff', (request) => deployments.diffOf(deviceOf(request)));
  context.route('POST devices/:id/subsystems/:subsystem/actions/:action', async (request) => {
    const subsystem = await subsystemOf(request);
    const action = named(subsystem.actions, 'action', request.param('action'));
    return commands.send(deviceOf(request), subsystem, action, request.body?.value, request.actor);
  });
  context.route('GET devices/:id/subsystems/:subsystem/monitors/:monitor', async (request) => {
    const monitor = named((await subsystemOf(request)).monitors, 'monitor', request.param('monitor'));
    const device = deviceOf(request);
    const now = clock.now();
    const latest = latestValue(device, monitor.endpoint, request.user);
    const text = (latest && readingIn(monitor, latest.text)) ?? null;
    return {
      topic: topicOf(device.name, monitor.endpoint),
      value: text && valueOfText(text),
      text,
      at: latest?.at ?? null,
      ageSeconds: latest?.at ? (now - latest.at) / 1000 : null,
      simulated: fleet.stateOf(device).simulated,
    };
  });
  context.route('POST devices/:id/pending/:command/delete', (request) =>
    commands.cancel(deviceOf(request).name, request.param('command')).then(deletedReply),
  );
  context.route('POST devices/:id/rotate-password', (request) =>
    devices.update(deviceOf(request).id, { mqttPassword: generatePassword() }, request.actor),
  );
  context.route('GET devices/:id/wireguard', (request) => tunnelOf(deviceOf(request)));
  context.route('POST devices/:id/wireguard', async (request) => {
    const privateKey = generatePrivateKey();
    const wgConfig = { ...request.body, privateKey, publicKey: publicKeyOf(privateKey) };
    return tunnelOf(await devices.update(deviceOf(request).id, { wgConfig }, request.actor));
  });
}
