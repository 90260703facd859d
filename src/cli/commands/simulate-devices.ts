import { text } from 'node:stream/consumers';
import { InvalidArgumentError, Option, type Command } from 'commander';
import { requestOf } from '@shared/api/address';
import type { AnswerOf, CallOf, Given, RouteKey } from '@shared/api/route-types';
import type { VirtualDevicePlan } from '@shared/simulations/simulation';
import { DEFAULT_HTTP_PORT } from '@shared/hosts/ports';
import { withProgress } from '../progress';
import { stopSignal, untilAborted } from '../stop-signal';

interface FleetArguments {
  url: string;
  user: string;
  count: number;
  definition: string;
  prefix: string;
  interval: number;
  mqttUrl?: string;
  fault?: string[];
  faulty?: number;
}

const FAULTS = { 'flat-battery': 'flatBattery', 'missed-keepalives': 'missedKeepAlives', 'drop-off': 'droppedOff' };
const REPORT_MS = 1000;

const numberBetween = (min: number, max: number) => (input: string) => {
  if (Number(input) >= min && Number(input) <= max) return Number(input);
  throw new InvalidArgumentError(`Give a number from ${min} to ${max}.`);
};

async function signIn(url: string, username: string, password: string) {
  let token = '';
  async function call<K extends RouteKey>(key: K, ...[given]: Given<CallOf<K>>): Promise<AnswerOf<K>> {
    const { method, address, body } = requestOf(key, given);
    const response = await fetch(new URL(address, url), {
      method,
      headers: { 'content-type': 'application/json', ...(token && { authorization: `Bearer ${token}` }) },
      body,
    }).catch(() => {
      throw new Error(`Wirebench does not answer at ${url}. Start it, or give its address with --url.`);
    });
    const { data, error } = (await response.json()) as { data: AnswerOf<K>; error?: string };
    if (!response.ok) throw new Error(error);
    return data;
  }
  ({ token } = await call('POST auth/login', { body: { username, password } }));
  return call;
}

async function simulateFleet({
  url,
  user,
  count,
  definition,
  prefix,
  interval,
  mqttUrl,
  fault = [],
  faulty = count,
}: FleetArguments) {
  const { batchNames } = await import('@shared/entities/device');
  const { faultsSchema } = await import('@shared/simulations/simulation');
  const { VirtualDevice } = await import('@simulator/devices/virtual-device');
  const call = await signIn(url, user, (await text(process.stdin)).replace(/\r?\n$/, ''));

  const broker = await call('GET broker');
  if (!mqttUrl && !broker.running) throw new Error(broker.problem);
  const brokerUrl = mqttUrl ?? broker.url ?? `mqtt://${new URL(url).hostname}:${broker.port}`;
  const existing = new Set((await call('GET devices', { query: { all: true } })).items.map(({ name }) => name));
  const names = batchNames({ prefix, count, start: 1 });
  const plans: VirtualDevicePlan[] = [];
  await withProgress(async (report) => {
    for (const name of names) {
      report('Preparing the devices', (100 * plans.length) / names.length);
      if (!existing.has(name)) await call('POST devices', { body: { name, deviceDefinition: definition } });
      plans.push(await call('GET devices/:id/simulation/plan', { params: { id: name } }));
    }
  });

  const stop = stopSignal();
  const devices = plans.map((plan) => new VirtualDevice(plan, { url: brokerUrl, intervalSeconds: interval }));
  console.log(`Simulating ${names[0]} to ${names.at(-1)} against ${new URL(brokerUrl).host}. Ctrl+C stops them.`);
  const faults = faultsSchema.parse(
    Object.fromEntries(Object.entries(FAULTS).map(([flag, key]) => [key, fault.includes(flag)])),
  );
  // A fault starts after the device has been seen well, so that there is a change to notice.
  const toBreak = new Set(fault.length > 0 ? devices.slice(0, faulty) : []);
  let shown = '';
  const reporting = setInterval(() => {
    const problem = devices.find((device) => device.problem)?.problem;
    const line = `${devices.filter((device) => device.connected).length} of ${devices.length} connected${problem ? ` (${problem})` : ''}`;
    if (line !== shown) console.log((shown = line));
    for (const device of toBreak) if (device.hasReported && toBreak.delete(device)) device.setFaults(faults);
  }, REPORT_MS);

  await untilAborted(stop);
  clearInterval(reporting);
  await Promise.all(devices.map((device) => device.stop()));
}

export function addSimulateDevicesCommand(simulate: Command): void {
  simulate
    .command('devices')
    .description('Run virtual devices against the broker of a running Wirebench, creating those that it lacks')
    .option('--url <url>', "Wirebench's address", `http://127.0.0.1:${DEFAULT_HTTP_PORT}`)
    .requiredOption('--user <email>', 'an admin')
    .requiredOption('--password-stdin', "read the admin's password from standard input")
    .option('--count <n>', 'how many', numberBetween(1, 5000), 10)
    .option('--definition <name>', 'the definition of the devices that are created', 'demo')
    .option('--prefix <text>', 'names are this and a number', 'sim')
    .option('--interval <seconds>', 'between keep-alives, and at most between readings', numberBetween(0.1, 86_400), 10)
    .option('--mqtt-url <url>', 'the broker, if it is not where Wirebench says')
    .addOption(new Option('--fault <name...>', 'faults to switch on').choices(Object.keys(FAULTS)))
    .option('--faulty <n>', 'how many devices get the faults (default: all)', numberBetween(0, 5000))
    .action(simulateFleet);
}
