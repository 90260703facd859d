import { AppError, badRequest, notFound } from '@shared/api/errors';
import { pause } from '@shared/waiting';
import { pressableInputs } from '@shared/simulations/simulation';
import { inputValueOf } from '@shared/twins/input-value';
import type { FeatureContext } from '../../feature';
import type { Simulations } from './simulations';

/** Long enough for a usual debounce. */
const PRESS_MS = 150;

const notSimulated = (what: string) => new AppError(409, 'not_simulated', `No ${what} of this name is running`);

export function addSimulationRoutes(context: FeatureContext, simulations: Simulations): void {
  const { broker, events } = context.services;
  const { virtualDevices, deviceTwins } = simulations;

  function twinOf(name: string) {
    if (simulations.describe(name).twin) return deviceTwins.get(name)!;
    throw notSimulated('twin');
  }

  context.route('GET devices/:id/simulation', ({ param }) => simulations.describe(param('id')));
  context.route('POST devices/:id/simulation', async ({ param, body, actor }) => {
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
    if (starts && engine === 'firmware') await simulations.startTwin(name, actor);
    else if (starts) await simulations.startVirtualDevice(name, { faults, intervalSeconds });
    else if (engine === 'virtual') virtualDevices.get(name)!.setFaults(faults ?? before.faults);
    else if (!isForTwin) twinOf(name).twin.wake();
    if (network !== undefined) await twinOf(name).twin.setNetwork(network);
    if (power !== undefined) await twinOf(name).twin.setPower(power);
    if (starts) events.record(`devices/simulate/${name}`, actor, { engine, simulated: true });
    return simulations.describe(name);
  });
  context.route('POST devices/:id/simulation/inputs', async ({ param, body: { endpoint, value } }) => {
    const name = param('id');
    const device = virtualDevices.get(name);
    if (device) device.setInput(endpoint, inputValueOf(device.inputs, endpoint, value));
    else await twinOf(name).twin.setInput(endpoint, value);
    return simulations.describe(name);
  });
  context.route('POST devices/:id/simulation/press', async ({ param, body: { endpoint } }) => {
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
  });
  context.route('GET devices/:id/simulation/log', ({ param, query }) => twinOf(param('id')).log.from(query.from));
  context.route('POST devices/:id/simulation/recording', ({ param, body }) => {
    const deviceTwin = twinOf(param('id'));
    const steps = deviceTwin.twin.view.recording ?? [];
    deviceTwin.record(body.on);
    return steps;
  });
  context.route('POST devices/:id/simulation/stop', ({ param }) =>
    simulations.stop(param('id')).then(() => simulations.describe(param('id'))),
  );
  context.route('GET devices/:id/simulation/plan', ({ param }) => simulations.planOf(param('id')));
}
