import { createHash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import { codeOf, messageOf } from '@shared/api/errors';
import { resolveHost } from '../../../network/mdns';

const GREETING = [0x6c, 0x26, 0xf7, 0x5c, 0x45];
const OFFERS_SHA256 = 0x02;
/** A device of protocol version 2 answers after each. */
const BLOCK_BYTES = 8192;
const CONNECT_MS = 20_000;
/** Longer than the device's own patience, which also covers erasing its flash. */
const SILENCE_MS = 160_000;

const ANSWERS = {
  greeted: 0x00,
  askMd5: 0x01,
  askSha256: 0x02,
  ready: 0x40,
  admitted: 0x41,
  prepared: 0x42,
  digestNoted: 0x43,
  received: 0x44,
  finished: 0x45,
  blockWritten: 0x47,
};

const NO_ROOM = 'The image is too large for the room that the device has for an update.';
const REFUSALS: Record<number, string> = {
  0x81: 'The device could not prepare its flash. Restart it, and try again.',
  0x82: 'The device refused the password for updates. Flash it once by cable.',
  0x83: 'The device could not write to its flash.',
  0x84: 'The device did not accept the image once it had all of it.',
  0x85: 'Press its reset button: an ESP8266 takes no update straight after a flash by cable.',
  0x86: 'The firmware that it runs was built for another size of flash. Flash it by cable.',
  0x87: 'The image was built for more flash than the device has.',
  0x88: NO_ROOM,
  0x89: NO_ROOM,
  0x8a: 'The device has no partition for an update. Flash it by cable.',
  0x8b: 'The image arrived damaged. Try again.',
  0x8d: 'The device takes only signed firmware.',
  0x93: 'The device takes no firmware that is older than its own.',
  0x94: 'The device takes only encrypted updates, which ESPHome must send.',
};

export interface OtaRequest {
  host: string;
  port: number;
  password: string;
  image: Buffer;
  signal: AbortSignal;
  onProgress(percent: number): void;
}

const hexDigest = (algorithm: string, data: string | Buffer) => createHash(algorithm).update(data).digest('hex');

function readerOf(socket: Socket) {
  const chunks = socket[Symbol.asyncIterator]() as AsyncIterator<Buffer>;
  let unread = Buffer.alloc(0);
  async function take(count: number): Promise<Buffer> {
    while (unread.length < count) {
      const { done, value } = await chunks.next();
      if (done) throw new Error('The device closed the connection.');
      unread = Buffer.concat([unread, value]);
    }
    const taken = unread.subarray(0, count);
    unread = unread.subarray(count);
    return taken;
  }
  async function expect(...wanted: number[]): Promise<number> {
    const answer = (await take(1))[0]!;
    if (wanted.includes(answer)) return answer;
    throw new Error(
      REFUSALS[answer] ?? `It answered 0x${answer.toString(16)}, which is not ESPHome's update protocol.`,
    );
  }
  return { take, expect };
}

async function transfer(socket: Socket, { password, image, onProgress }: OtaRequest): Promise<void> {
  const { take, expect } = readerOf(socket);
  socket.write(Uint8Array.from(GREETING));
  await expect(ANSWERS.greeted);
  const [version = 0] = await take(1);
  if (version < 1 || version > 2)
    throw new Error(`It speaks version ${version} of ESPHome's update protocol, not 1 or 2.`);
  socket.write(Uint8Array.of(OFFERS_SHA256));
  await expect(ANSWERS.ready);

  const asked = await expect(ANSWERS.admitted, ANSWERS.askSha256, ANSWERS.askMd5);
  if (asked !== ANSWERS.admitted) {
    const [algorithm, digits] = asked === ANSWERS.askMd5 ? ['md5', 32] : ['sha256', 64];
    const [theirs, ours] = [String(await take(digits)), randomBytes(digits / 2).toString('hex')];
    socket.write(ours + hexDigest(algorithm, password + theirs + ours));
    await expect(ANSWERS.admitted);
  }

  socket.setTimeout(SILENCE_MS);
  const size = Buffer.alloc(4);
  size.writeUInt32BE(image.length);
  socket.write(size);
  await expect(ANSWERS.prepared);
  socket.write(hexDigest('md5', image));
  await expect(ANSWERS.digestNoted);
  for (let sent = 0; sent < image.length; sent += BLOCK_BYTES) {
    socket.write(image.subarray(sent, sent + BLOCK_BYTES));
    if (version > 1) await expect(ANSWERS.blockWritten);
    onProgress((100 * Math.min(image.length, sent + BLOCK_BYTES)) / image.length);
  }
  await expect(ANSWERS.received);
  await expect(ANSWERS.finished);
  // It restarts whether or not this arrives.
  await new Promise((resolve) => socket.write(Uint8Array.of(0), resolve));
}

/** Sends an image by ESPHome's own protocol, without its encryption. Throws the cause, as a sentence. */
export async function sendUpdate(request: OtaRequest): Promise<void> {
  const { port, signal } = request;
  // Where mDNS does not reach, the system may still know a `.local` name from its hosts file or its DNS server.
  const host = await resolveHost(request.host, signal).catch(() => request.host);
  signal.throwIfAborted();
  // A socket that fails to connect leaves its listener on the signal, and a rollout tries many times.
  const socket = connect({ host, port, signal: AbortSignal.any([signal]), noDelay: true, timeout: CONNECT_MS });
  socket.on('timeout', () => socket.destroy(new Error('The device did not answer in time.')));
  socket.on('error', () => {});
  try {
    await once(socket, 'connect');
    await transfer(socket, request);
  } catch (error) {
    signal.throwIfAborted();
    const isUnknown = ['ENOTFOUND', 'EAI_AGAIN'].includes(codeOf(error) ?? '');
    const hint = "Nothing answers to that name. Is the device switched on, and on this computer's network?";
    throw new Error(isUnknown ? hint : messageOf(error).replace(/\.?$/, '.'), { cause: error });
  } finally {
    socket.destroy();
  }
}
