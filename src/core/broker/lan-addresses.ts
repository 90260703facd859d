import { hostname, networkInterfaces } from 'node:os';

const VIRTUAL_INTERFACE =
  /^(docker|br-|veth|virbr|vmnet|vbox|tun|tap|utun|wg|zt|tailscale)|vethernet|vmware|virtualbox/i;

function unlikeliness(name: string, address: string): number {
  const isPrivate = /^(192\.168|10|172\.(1[6-9]|2\d|3[01]))\./.test(address);
  return (VIRTUAL_INTERFACE.test(name) ? 4 : 0) + (address.startsWith('169.254.') ? 2 : 0) + (isPrivate ? 0 : 1);
}

/** This computer's IPv4 interfaces, starting with the one that a board on the same network most likely reaches. */
export function lanInterfaces(interfaces = networkInterfaces()): { name: string; address: string }[] {
  return Object.entries(interfaces)
    .flatMap(([name, entries = []]) =>
      entries
        .filter(({ family, internal }) => family === 'IPv4' && !internal)
        .map(({ address }) => ({ name, address, rank: unlikeliness(name, address) })),
    )
    .sort((a, b) => a.rank - b.rank);
}

export const lanAddresses = (interfaces = networkInterfaces()) =>
  lanInterfaces(interfaces).map(({ address }) => address);

export const ownNames = () => [hostname(), `${hostname().split('.')[0]}.local`];

/** This computer's addresses and names. */
export const ownHosts = () => [
  ...Object.values(networkInterfaces()).flatMap((entries = []) => entries.map(({ address }) => address)),
  ...ownNames(),
];

export const isLoopback = (host: string) => /^(localhost|127\.[\d.]+|\[?::1\]?)$/i.test(host);
