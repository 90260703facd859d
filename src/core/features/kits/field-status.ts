import { addressText, type BrokerAddress } from '@shared/broker/broker-status';
import type { Device } from '@shared/entities/device';
import { type ExpectedAddress, type FieldStatus } from '@shared/kits/kit';
import { sameValue } from '@shared/values';
import { lanInterfaces, ownHosts } from '../../broker/lan-addresses';
import { buildsOf } from './export/device-builds';
import type { KitParts } from './parts';

/** The names and addresses by which boards reach the broker. No name is looked up, since there may be no network. */
function hostsOfBroker({ services: { broker } }: KitParts): string[] {
  if (broker.isExternal) return [new URL(broker.localUrl).hostname, broker.boardAddress.host];
  return ownHosts();
}

export async function fieldStatus(parts: KitParts): Promise<FieldStatus> {
  const { devices, loans, stamps } = parts.devices;
  const builds = await buildsOf(
    parts,
    devices.all().filter((device) => loans.of(device)),
  );
  const hosts = hostsOfBroker(parts).map((host) => host.toLowerCase());
  const addresses = new Map<string, ExpectedAddress>();
  function note(device: Device, address: BrokerAddress | undefined, earlier: boolean): void {
    if (!address) return;
    const key = addressText(address);
    const held = hosts.includes(address.host.toLowerCase());
    const entry = addresses.get(key) ?? { ...address, devices: [], earlier, held };
    if (!entry.devices.includes(device.name)) entry.devices.push(device.name);
    if (sameValue(address, stamps.otherBrokerOf(device))) entry.site = device.site;
    addresses.set(key, entry);
  }
  for (const { device, readiness } of builds) note(device, readiness.expects, false);
  for (const { device, earlierBroker, network } of builds)
    for (const address of [network?.broker, earlierBroker]) note(device, address, true);
  return {
    devices: builds.map(({ readiness }) => readiness),
    addresses: [...addresses.values()],
    platform: process.platform,
    networkInterface: lanInterfaces()[0]?.name,
  };
}
