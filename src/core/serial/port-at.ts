import { realpath } from 'node:fs/promises';
import type { Port } from '@shared/flasher/port';
import { listNativePorts, nativePort } from './native-port';
import { isNetworkPort, networkPort } from './network-port';

/** The port that a user names. A listed one brings its USB ids, which decide the reset and the top rate. */
export async function portAt(path: string): Promise<Port> {
  if (isNetworkPort(path)) return networkPort(path);
  // Links such as /dev/serial/by-id/... and macOS's /dev/cu.* are listed under another name.
  const listedAs = (await realpath(path).catch(() => path)).replace('/dev/cu.', '/dev/tty.').toLowerCase();
  const ports = await listNativePorts().catch(() => []);
  const listed = ports.find((port) => port.path.toLowerCase() === listedAs);
  return nativePort({ label: 'Serial port', ...listed, path });
}
