import { BlockList } from 'node:net';
import type { networkInterfaces } from 'node:os';

const within = (...subnets: string[]) => {
  const list = new BlockList();
  for (const [address, bits] of subnets.map((subnet) => subnet.split('/'))) list.addSubnet(address!, Number(bits));
  return (address: string) => list.check(address);
};

/**
 * Whether a board can be at the IPv4 `address` that `sender` gave for it. Wirebench connects there, so an answer must
 * not be able to point it at this computer or at the internet.
 */
export function addressCheck(interfaces: ReturnType<typeof networkInterfaces>) {
  const own = Object.values(interfaces).flatMap((entries = []) => entries.filter(({ family }) => family === 'IPv4'));
  const isNoHost = within('0.0.0.0/8', '127.0.0.0/8', '224.0.0.0/3');
  const isLinkLocal = within('169.254.0.0/16');
  // Private ranges count too, because a router may repeat mDNS from another of its networks.
  const isNearby = within('10.0.0.0/8', '172.16.0.0/12', '192.168.0.0/16', ...own.flatMap(({ cidr }) => cidr ?? []));
  return (address: string, sender: string): boolean => {
    if (isNoHost(address)) return false;
    if (isLinkLocal(address) || own.some((entry) => entry.address === address)) return address === sender;
    return isNearby(address);
  };
}
