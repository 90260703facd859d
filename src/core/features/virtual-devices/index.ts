import { z } from 'zod';
import { AppError, notFound } from '@shared/errors';
import { faultsSchema, pressableInputs, type Simulation, type VirtualDevicePlan } from '@shared/fleet/simulation';
import type { VirtualDevice } from '@simulator/devices/virtual-device';
import type { FeatureContext } from '../../feature';
import type { DevicesFeature } from '../devices';

const SIMULATION = '/adminapi/v1/devices/:id/simulation';

const startSchema = z.object({
  faults: faultsSchema.optional(),
  intervalSeconds: z.number().min(0.1).max(86_400).optional(),
  restart: z.boolean().optional().meta({ description: "Start afresh with the definition's current firmware" }),
});

/** Runs virtual devices inside the core. They last until they are stopped or the core is. */
export function startVirtualDevices(context: FeatureContext, { devices }: { devices: DevicesFeature }): void {
  const { broker, events } = context.services;
  const running = new Map<string, VirtualDevice>();

  /** Refuses to stand in for a real board that is connected. */
  function planOf(name: string): VirtualDevicePlan {
    const { simulated } = devices.stateOf(name);
    if (devices.isConnected(name) && !simulated && !running.has(name)) {
      throw new AppError(
        409,
        'device_online',
        `The real ${name} is online. Simulate another device made from its definition.`,
      );
    }
    const { version } = devices.configurationOf(name);
    return {
      name,
      password: devices.devices.require(name).mqttPassword!,
      version,
      subsystems: devices.subsystemsOf(name),
    };
  }

  async function stop(name: string, options?: { quietly: boolean }): Promise<void> {
    const device = running.get(name);
    running.delete(name);
    await device?.stop(options);
    // One that is asleep or has dropped off cannot say so itself.
    if (device && !running.has(name)) devices.endSimulation(name);
  }

  function simulationOf(name: string): Simulation {
    const device = running.get(devices.devices.require(name).name);
    return {
      running: device !== undefined,
      faults: device?.faults ?? faultsSchema.parse({}),
      problem: device?.problem,
    };
  }

  context.onDispose(() => Promise.all([...running.keys()].map((name) => stop(name))));
  context.onDispose(
    devices.devices.onChange(({ kind, item, before }) => {
      if (kind === 'delete' || item.mqttPassword !== before?.mqttPassword) void stop(item.name, { quietly: true });
    }),
  );
  // The real board has been flashed and has come online.
  context.bus.subscribe('+/status', ({ topic, payload, retained }) => {
    const name = topic.slice(0, -'/status'.length);
    if (retained || !running.has(name) || payload.toString() !== 'online') return;
    if (!devices.stateOf(name).simulated) void stop(name, { quietly: true });
  });

  context.route({
    method: 'GET',
    path: SIMULATION,
    summary: 'Whether a virtual device runs in place of this one, and its faults',
    handle: ({ param }) => simulationOf(param('id')),
  });
  context.route({
    method: 'POST',
    path: SIMULATION,
    summary: 'Start a virtual device, or set its faults and wake it',
    body: startSchema.prefault({}),
    async handle({ param, body: { faults, intervalSeconds, restart }, actor }) {
      const name = param('id');
      const { running: brokerRuns, problem } = broker.summary();
      if (!brokerRuns) throw new AppError(503, 'broker_down', problem ?? 'The broker is not running');
      const { VirtualDevice } = await import('@simulator/devices/virtual-device');
      const device = running.get(name);
      if (device && !restart) device.setFaults(faults ?? device.faults);
      else {
        const plan = planOf(name);
        await stop(name);
        if (!running.has(name))
          running.set(name, new VirtualDevice(plan, { url: broker.localUrl, faults, intervalSeconds }));
        events.record(`devices/simulate/${name}`, actor);
      }
      return simulationOf(name);
    },
  });
  context.route({
    method: 'POST',
    path: `${SIMULATION}/press`,
    summary: "Switch a virtual device's input on and off again",
    body: z.object({ endpoint: z.string() }),
    handle({ param, body: { endpoint } }) {
      const device = running.get(param('id'));
      if (!device?.connected) throw new AppError(409, 'not_simulated', 'No virtual device of this name is connected');
      if (!pressableInputs(device.plan.subsystems).some((input) => input.endpoint === endpoint))
        throw notFound(`This device has no on/off input at "${endpoint}"`);
      device.press(endpoint);
      return simulationOf(param('id'));
    },
  });
  context.route({
    method: 'POST',
    path: `${SIMULATION}/stop`,
    summary: 'Stop a virtual device',
    handle: ({ param }) => stop(param('id')).then(() => simulationOf(param('id'))),
  });
  context.route({
    method: 'GET',
    path: `${SIMULATION}/plan`,
    summary: 'What another process needs to run this device as a virtual one',
    handle: ({ param }) => planOf(param('id')),
  });
}
