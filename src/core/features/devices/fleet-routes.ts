import { batchNames } from '@shared/entities/device';
import { AppError } from '@shared/api/errors';
import { sameValue } from '@shared/values';
import type { FeatureContext } from '../../feature';
import type { DeviceParts } from './parts';

export function addFleetRoutes(context: FeatureContext, parts: DeviceParts): void {
  const { devices, filtering, fleet, deployments, loans } = parts;
  context.route('GET fleet/filters', ({ query }) => filtering.choices(query.site));
  context.route('GET fleet', async ({ query }) => {
    const outdated = await deployments.countOutdated(filtering.matching(query));
    const states = filtering.matching(query).map((device) => ({ name: device.name, ...fleet.stateOf(device) }));
    const presence = { online: 0, asleep: 0, late: 0, offline: 0 };
    for (const state of states) presence[state.presence]++;
    return {
      total: states.length,
      presence,
      outdated,
      simulated: states.filter(({ simulated }) => simulated).length,
      alerts: states
        .flatMap(({ name }) => [false, true].flatMap((simulated) => fleet.alertsOf({ name, simulated })))
        .sort((a, b) => b.since - a.since),
      devices: states.map(({ name, presence, simulated, battery, lastSeen }) => ({
        name,
        presence,
        simulated,
        battery,
        lastSeen,
      })),
    };
  });
  context.route('POST fleet/devices', async ({ body, actor }) => {
    const names = batchNames(body);
    const { deviceDefinition, otaEnabled, site, tags } = body;
    const rows = names.map((name) => ({ name, deviceDefinition, otaEnabled, site, tags }));
    const [refused] = await devices.saveMany(rows, actor);
    if (!refused) return { names };
    const { status, code, message } = refused.error;
    throw new AppError(status, code, `${names[refused.index]}: ${message}. No device was created.`);
  });
  context.route('GET fleet/stale-addresses', () => {
    const { host, port, addresses, mode } = context.services.broker.summary();
    const hosts = mode === 'embedded' ? [host, ...addresses] : [host];
    return devices.all().flatMap((device) => {
      const { name } = device;
      if (fleet.isConnected(name) || fleet.stateOf(device).simulated) return [];
      const compiled = deployments.compiledBrokerOf(device);
      if (sameValue(compiled, parts.configurations.siteBrokerOf(device))) return [];
      if (!compiled || (hosts.includes(compiled.host) && compiled.port === port)) return [];
      return [{ device: name, compiled: `${compiled.host}:${compiled.port}`, fromKit: loans.of(device) && true }];
    });
  });
}
