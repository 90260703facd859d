import { join } from 'node:path';
import { peer } from './peers';

/** The service that ESPHome's mdns component announces. `txt` adds to, or replaces, its usual keys. */
export function announcedBoard(hostname, address, { hasApi = true, port = hasApi ? 6053 : 80, txt, ttl = 120 } = {}) {
  const always = { version: '2026.10.0', mac: '240ac4000001', config_hash: '1a2b3c4d' };
  const withApi = { platform: 'ESP32', board: 'esp32dev', network: 'wifi' };
  const type = hasApi ? '_esphomelib._tcp.local.' : '_http._tcp.local.';
  return { type, hostname, address, port, ttl, txt: { ...always, ...(hasApi && withApi), ...txt } };
}

/** Python's zeroconf, answering for `boards` on a LAN of `privateComputer()`. It ends when that is closed. */
export async function announce(lan, boards) {
  const { ask, stop } = await lan.start([peer('python'), join(import.meta.dirname, 'announcer.py'), lan.address]);
  await ask({ announce: boards });
  return {
    stop,
    /** Answers for these too, in place of any with the same hostname. */
    add: (more) => ask({ announce: more }),
    /** The questions of each packet that came since the last call, as `{bytes, names}`. */
    queries: () => ask({ queries: true }),
    /** Sends these packets, as they are, to whoever next asks a question. */
    answerWith: (packets) => ask({ answerWith: packets.map((packet) => packet.toString('hex')) }),
  };
}
