import { setImmediate } from 'node:timers/promises';
import { addressText, type BrokerAddress } from '@shared/broker/broker-status';
import { checkDesign } from '@shared/definitions/checks/check-design';
import type { Configuration } from '@shared/definitions/configuration';
import { readSource, valueAt } from '@shared/definitions/import/source';
import type { Device } from '@shared/entities/device';
import type { Firmware } from '@shared/entities/firmware';
import { type DeviceReadiness, type FirmwareState } from '@shared/kits/kit';
import type { BoardNetwork } from '@shared/firmware/stamp/stamp';
import type { KitParts } from '../parts';

/** What a kit can take along for one device. */
export interface DeviceBuilds {
  device: Device;
  readiness: DeviceReadiness;
  /** The address with which its configuration gives `current`. */
  broker: BrokerAddress;
  earlierBroker?: BrokerAddress;
  /** What its board uses now, where its firmware may be stamped. */
  network?: BoardNetwork;
  firmware: Firmware[];
}

const MQTT_PORT = 1883;

function expectedBy({ brokerHost, yaml }: Configuration, broker: BrokerAddress): BrokerAddress | undefined {
  if (!brokerHost) return undefined;
  const port = Number(valueAt(readSource(yaml).config, 'mqtt.port') ?? MQTT_PORT);
  return { host: brokerHost, port: Number.isInteger(port) && port >= 0 && port <= 65_535 ? port : broker.port };
}

async function buildsFor({ devices, definitions, firmware }: KitParts, device: Device): Promise<DeviceBuilds> {
  const { name, deviceDefinition: definition } = device;
  const own = devices.deployments.of(device);
  const stamping = own.problem ? undefined : devices.stamps.forBoard(device);
  const found = stamping ? { ...own, current: devices.deployments.imageOf(device, stamping), movedTo: undefined } : own;
  const { broker, configuration, movedTo } = found;
  const problems = found.current || found.problem ? [] : checkDesign(definitions.designNamed(definition));
  const fault = found.problem ?? problems.find(({ severity }) => severity === 'error')?.message;
  const intact = async (build?: Firmware) => (build && (await firmware.library.isIntact(build)) ? build : undefined);
  const [current, previous] = [await intact(found.current), await intact(found.previous)];

  function standing(): [FirmwareState, string?] {
    if (fault) return ['invalid', `The definition cannot be built. ${fault}`];
    if (current && movedTo)
      return ['moved', `Built for the broker at ${addressText(broker)}, which is now at ${addressText(movedTo)}.`];
    if (current) return ['ready'];
    if (found.current) return ['damaged', 'The firmware is missing or damaged on disk.'];
    return found.previous
      ? ['outdated', 'The configuration has changed since the last build.']
      : ['unbuilt', 'No firmware has been built.'];
  }
  const [state, problem] = standing();
  const latest = state === 'ready' ? undefined : firmware.builds.all().find((build) => build.device === name);
  const failure = latest?.failure && ` The last try failed: ${latest.failure.message} ${latest.failure.hint ?? ''}`;
  const named = (build?: Firmware) =>
    build && {
      id: build.id,
      version: (build.source === 'image' ? configuration?.version : build.configurationVersion)!,
    };
  return {
    device,
    broker,
    earlierBroker: previous && found.earlierBroker,
    network: !own.problem && (stamping || device.site) ? devices.stamps.networkInUse(device) : undefined,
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
  const all: DeviceBuilds[] = [];
  for (const device of devices) {
    all.push(await buildsFor(parts, device));
    // A large fleet's configurations take seconds, in which the broker must go on.
    await setImmediate();
  }
  return all;
}
