import { z } from 'zod';
import { AppError, badRequest, notFound } from '@shared/api/errors';
import { pause } from '@shared/flasher/waiting';
import { ENGINES, faultsSchema, pressableInputs } from '@shared/fleet/simulation';
import { inputValueOf } from '@shared/twins/input-value';
import type { FeatureContext } from '../../feature';
import type { Simulations } from './simulations';

const SIMULATION = '/adminapi/v1/devices/:id/simulation';
/** Long enough for a usual debounce. */
const PRESS_MS = 150;

const startSchema = z.object({
  engine: z.enum(ENGINES).optional().meta({ description: 'By default the one that runs, else the virtual device' }),
  restart: z.boolean().optional().meta({ description: "Start afresh with the definition's current firmware" }),
  faults: faultsSchema.optional().meta({ description: 'For a virtual device' }),
  intervalSeconds: z.number().min(0.1).max(86_400).optional().meta({ description: 'For a virtual device' }),
  power: z.boolean().optional().meta({ description: 'For a twin' }),
  network: z.boolean().optional().meta({ description: 'For a twin' }),
});

const notSimulated = (what: string) => new AppError(409, 'not_simulated', `No ${what} of this name is running`);

export function addSimulationRoutes(context: FeatureContext, simulations: Simulations): void {
  const { broker, events } = context.services;
  const { virtualDevices, deviceTwins } = simulations;

  function twinOf(name: string) {
    if (simulations.describe(name).twin) return deviceTwins.get(name)!;
    throw notSimulated('twin');
  }

  context.route({
    method: 'GET',
    path: SIMULATION,
    summary: 'Whether a virtual device or a twin runs in place of this device, and how it is doing',
    handle: ({ param }) => simulations.describe(param('id')),
  });
  context.route({
    method: 'POST',
    path: SIMULATION,
    summary: 'Start a virtual device or a twin; or set the switches of the one that runs, or with none wake it',
    body: startSchema.prefault({}),
    async handle({ param, body, actor }) {
      const name = param('id');
      const { running: brokerRuns, problem } = broker.summary();
      if (!brokerRuns) throw new AppError(503, 'broker_down', problem ?? 'The broker is not running');
      const before = simulations.describe(name);
      const { faults, intervalSeconds, power, network } = body;
      const isForVirtual = faults !== undefined || intervalSeconds !== undefined;
      const isForTwin = power !== undefined || network !== undefined;
      const engine = body.engine ?? (isForVirtual ? 'virtual' : (before.engine ?? 'virtual'));
      if (engine === 'virtual' && isForTwin) throw badRequest('Only a twin has a power and a network switch.');
      if (engine === 'firmware' && isForVirtual) throw badRequest('A twin has no faults or interval: set its inputs.');

      const starts = body.restart || engine !== before.engine || (before.twin?.state === 'failed' && !isForTwin);
      if (starts && engine === 'firmware') await simulations.startTwin(name);
      else if (starts) await simulations.startVirtualDevice(name, { faults, intervalSeconds });
      else if (engine === 'virtual') virtualDevices.get(name)!.setFaults(faults ?? before.faults);
      else if (!isForTwin) twinOf(name).twin.wake();
      if (network !== undefined) await twinOf(name).twin.setNetwork(network);
      if (power !== undefined) await twinOf(name).twin.setPower(power);
      if (starts) events.record(`devices/simulate/${name}`, actor, { engine, simulated: true });
      return simulations.describe(name);
    },
  });
  context.route({
    method: 'POST',
    path: `${SIMULATION}/inputs`,
    summary: 'Set what a pin or a stood-in driver reads, before its filters',
    body: z.object({ endpoint: z.string(), value: z.union([z.boolean(), z.number(), z.string(), z.null()]) }),
    async handle({ param, body: { endpoint, value } }) {
      const name = param('id');
      const device = virtualDevices.get(name);
      if (device) device.setInput(endpoint, inputValueOf(device.inputs, endpoint, value));
      else await twinOf(name).twin.setInput(endpoint, value);
      return simulations.describe(name);
    },
  });
  context.route({
    method: 'POST',
    path: `${SIMULATION}/press`,
    summary: 'Switch an input on and off again',
    body: z.object({ endpoint: z.string() }),
    async handle({ param, body: { endpoint } }) {
      const [device, twin] = [virtualDevices.get(param('id')), deviceTwins.get(param('id'))?.twin];
      if (!device?.connected && !twin) throw notSimulated('virtual device or twin');
      const inputs = device
        ? pressableInputs(device.plan.subsystems)
        : twin?.view.manifest?.inputs.filter(({ kind }) => kind === 'binary');
      if (!inputs?.some((input) => input.endpoint === endpoint))
        throw notFound(`This device has no on/off input at "${endpoint}"`);
      device?.press(endpoint);
      await twin
        ?.setInput(endpoint, true)
        .then(() => pause(PRESS_MS))
        .then(() => twin.setInput(endpoint, false));
      return simulations.describe(param('id'));
    },
  });
  context.route({
    method: 'GET',
    path: `${SIMULATION}/log`,
    summary: "A twin's build and console output, from a line on",
    query: z.object({ from: z.coerce.number().int().min(0).default(0) }),
    handle: ({ param, query }) => twinOf(param('id')).log.from(query.from),
  });
  context.route({
    method: 'POST',
    path: `${SIMULATION}/recording`,
    summary: 'Start or end recording a check from a twin. Gives the steps that were recorded',
    body: z.object({ on: z.boolean() }),
    handle({ param, body }) {
      const deviceTwin = twinOf(param('id'));
      const steps = deviceTwin.twin.view.recording ?? [];
      deviceTwin.record(body.on);
      return steps;
    },
  });
  context.route({
    method: 'POST',
    path: `${SIMULATION}/stop`,
    summary: 'Stop a virtual device or a twin',
    handle: ({ param }) => simulations.stop(param('id')).then(() => simulations.describe(param('id'))),
  });
  context.route({
    method: 'GET',
    path: `${SIMULATION}/plan`,
    summary: 'What another process needs to run this device as a virtual one',
    handle: ({ param }) => simulations.planOf(param('id')),
  });
}
