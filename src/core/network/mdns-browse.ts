import { setTimeout as sleep } from 'node:timers/promises';
import { type AnnouncedBoard, Announcements, SERVICE_QUESTIONS } from './mdns-announcements';
import { openMdns, REPEAT_MS } from './mdns-socket';

/** Multicast over Wi-Fi is not acknowledged, so packets get lost. */
const ROUNDS = 3;

/** The ESPHome boards that answer within about 3 seconds, by hostname. Fails with `mdns_unavailable`. */
export async function browseBoards(signal?: AbortSignal): Promise<AnnouncedBoard[]> {
  signal?.throwIfAborted();
  const heard = new Announcements();
  const socket = await openMdns((record) => heard.add(record));
  try {
    for (let round = 0; round < ROUNDS; round++) {
      await socket.ask(SERVICE_QUESTIONS);
      await sleep(REPEAT_MS / 2, undefined, { signal });
      await socket.ask(heard.missing());
      await sleep(REPEAT_MS / 2, undefined, { signal });
    }
    return heard.boards();
  } finally {
    socket.close();
  }
}
