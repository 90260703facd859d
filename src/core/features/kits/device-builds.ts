import { setImmediate } from 'node:timers/promises';
import { checkDesign } from '@shared/devices/checks/check-design';
import type { Configuration } from '@shared/devices/configuration';
import { readSource, valueAt } from '@shared/devices/import/source';
import { sameValue } from '@shared/entities/description';
import type { Device } from '@shared/entities/device';
import type { Firmware } from '@shared/entities/firmware';
import { AppError } from '@shared/api/errors';
import type { BrokerAddress } from '@shared/fleet/broker-status';
import { addressText, type DeviceReadiness, type FirmwareState } from '@shared/kits/kit';
import type { KitParts } from './parts';

/** What a kit can take along for one device. */
export interface DeviceBuilds {
  device: Device;
  readiness: DeviceReadiness;
  /** The address with which its configuration gives `current`. */
  broker: BrokerAddress;
  earlierBroker?: BrokerAddress;
  firmware: Firmware[];
}

const MQTT_PORT = 1883;

function expectedBy({ brokerHost, yaml }: Configuration, broker: BrokerAddress): BrokerAddress | undefined {
  if (!brokerHost) return undefined;
  const port = Number(valueAt(readSource(yaml).config, 'mqtt.port') ?? MQTT_PORT);
  return { host: brokerHost, port: Number.isInteger(port) && port >= 0 && port <= 65_535 ? port : broker.port };
}

/** The build of the present configuration; failing that, one that differs only in the broker's address. */
function findCurrent({ devices: { configurations } }: KitParts, device: Device, builds: Firmware[]) {
  const broker = configurations.brokerFor(device);
  const configuration = configurations.generate(device, broker);
  const current = builds.find(({ configurationVersion }) => configurationVersion === configuration.version);
  for (const build of current ? [] : builds) {
    const then = configurations.brokerIssuedWith(device.name, build.configurationVersion);
    const asThen = then && !sameValue(then, broker) && configurations.generate(device, then);
    if (asThen && asThen.version === build.configurationVersion)
      return { broker: then, configuration: asThen, current: build, movedTo: broker };
  }
  return { broker, configuration, current };
}

async function buildsFor(parts: KitParts, device: Device, builds: Firmware[]): Promise<DeviceBuilds> {
  const { devices, definitions, firmware } = parts;
  const { name, deviceDefinition: definition } = device;
  let found: Partial<ReturnType<typeof findCurrent>> = {};
  let fault: string | undefined;
  try {
    found = findCurrent(parts, device, builds);
    const problems = found.current ? [] : checkDesign(definitions.designNamed(definition));
    fault = problems.find(({ severity }) => severity === 'error')?.message;
  } catch (error) {
    if (!(error instanceof AppError)) throw error;
    fault = error.message;
  }
  const { broker = devices.configurations.brokerFor(device), configuration, movedTo } = found;
  const intact = async (build?: Firmware) => (build && (await firmware.library.isIntact(build)) ? build : undefined);
  const current = await intact(found.current);
  // To go back means to what the board last ran, where that is known.
  const others = builds.filter(({ configurationVersion }) => configurationVersion !== configuration?.version);
  const running = devices.boardStateOf(name).version;
  const previous = await intact(others.find((build) => build.configurationVersion === running) ?? others[0]);

  function standing(): [FirmwareState, string?] {
    if (fault) return ['invalid', `The definition cannot be built. ${fault}`];
    if (current && movedTo)
      return ['moved', `Built for the broker at ${addressText(broker)}, which is now at ${addressText(movedTo)}.`];
    if (current) return ['ready'];
    if (found.current) return ['damaged', 'The firmware is missing or damaged on disk.'];
    return builds.length > 0
      ? ['outdated', 'The configuration has changed since the last build.']
      : ['unbuilt', 'No firmware has been built.'];
  }
  const [state, problem] = standing();
  const latest = state === 'ready' ? undefined : firmware.builds.all().find((build) => build.device === name);
  const failure = latest?.failure && ` The last try failed: ${latest.failure.message} ${latest.failure.hint ?? ''}`;
  const named = (build?: Firmware) => build && { id: build.id, version: build.configurationVersion! };
  const earlierBroker =
    devices.configurations.brokerIssuedWith(name, previous?.configurationVersion) ??
    devices.loans.of(device)?.earlierBroker;
  return {
    device,
    broker,
    earlierBroker: previous && !sameValue(earlierBroker, broker) ? earlierBroker : undefined,
    firmware: [previous ?? [], current ?? []].flat(),
    readiness: {
      device: name,
      definition,
      state,
      problem: problem && `${problem}${failure ?? ''}`.trim(),
      build: state === 'ready' ? undefined : firmware.builds.underWay(name).at(-1)?.job.id,
      current: named(current),
      previous: named(previous),
      expects: configuration && expectedBy(configuration, broker),
    },
  };
}

export async function buildsOf(parts: KitParts, devices: Device[]): Promise<DeviceBuilds[]> {
  const newestFirst = new Map(devices.map(({ name }) => [name, [] as Firmware[]]));
  for (const build of parts.firmware.library.records.all().reverse()) {
    if (build.source === 'build') newestFirst.get(build.device ?? '')?.push(build);
  }
  const all: DeviceBuilds[] = [];
  for (const device of devices) {
    all.push(await buildsFor(parts, device, newestFirst.get(device.name)!));
    // A large fleet's configurations take seconds, in which the broker must go on.
    await setImmediate();
  }
  return all;
}
