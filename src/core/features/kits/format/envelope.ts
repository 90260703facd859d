import { createCipheriv, createDecipheriv, createHash, randomBytes, scrypt } from 'node:crypto';
import { createReadStream, createWriteStream } from 'node:fs';
import { open, stat } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import { z } from 'zod';
import { sha256Schema } from '@shared/entities/firmware';
import { tooLarge } from '@shared/api/errors';
import { inMegabytes, limits } from '@shared/api/limits';
import { formatCount } from '@shared/text/counts';
import { sha256Of } from '../../../sha256';
import { replaceFile } from '../../../store/durable-files';
import { badKit, kitRefusal } from '../refusal';

/*
 * A kit is three lines of text and a body:
 *   wirebench-kit FORMAT
 *   the header, as JSON
 *   the SHA-256 of that line
 * The checksums tell damage from a wrong passphrase, which the cipher alone cannot.
 */
const MAGIC = 'wirebench-kit ';
const FORMAT = 1;
const HEAD_BYTES = 1024;
const SCRYPT = { N: 2 ** 17, r: 8, p: 1, maxmem: 256 * 1024 * 1024 };
const CIPHER = 'aes-256-gcm';

const hex = (bytes: number) => z.hex().length(2 * bytes);
const headerSchema = z.object({
  bytes: z.int().min(1),
  sha256: sha256Schema,
  encryption: z.object({ salt: hex(16), iv: hex(12), tag: hex(16) }).optional(),
});

export type Envelope = z.output<typeof headerSchema> & { file: string; start: number };

/** A kit whose body is whole, and whose key is known. */
export interface OpenKit extends Envelope {
  key?: Buffer;
}

/** The same letters give the same key, however a system composes their accents. */
const keyOf = (passphrase: string, salt: string) =>
  new Promise<Buffer>((resolve, reject) =>
    scrypt(passphrase.normalize('NFC'), Buffer.from(salt, 'hex'), 32, SCRYPT, (error, key) =>
      error ? reject(error) : resolve(key),
    ),
  );

const kitTooLarge = () =>
  tooLarge(
    `A kit may hold at most ${inMegabytes(limits.uploadBytes)}. Choose fewer devices or resources, or less telemetry.`,
  );

/** Writes the kit whole or not at all, and gives its size. `draft` is a file to work in. */
export async function seal(body: AsyncIterable<Buffer>, draft: string, target: string, passphrase?: string) {
  const [salt, iv] = [randomBytes(16).toString('hex'), randomBytes(12)];
  const cipher = passphrase ? createCipheriv(CIPHER, await keyOf(passphrase, salt), iv) : undefined;
  const hash = createHash('sha256');
  let bytes = 0;
  async function* sealed() {
    for await (const plain of body) {
      const chunk = cipher?.update(plain) ?? plain;
      if ((bytes += chunk.length) > limits.uploadBytes - HEAD_BYTES) throw kitTooLarge();
      hash.update(chunk);
      yield chunk;
    }
  }
  await pipeline(sealed, createWriteStream(draft));
  cipher?.final();
  const encryption = cipher && { salt, iv: iv.toString('hex'), tag: cipher.getAuthTag().toString('hex') };
  const header = JSON.stringify({ bytes, sha256: hash.digest('hex'), encryption });
  const head = `${MAGIC}${FORMAT}\n${header}\n${sha256Of(header)}\n`;
  async function* whole() {
    yield head;
    yield* createReadStream(draft);
  }
  await replaceFile(target, whole());
  return head.length + bytes;
}

async function headOf(file: string): Promise<string> {
  const handle = await open(file);
  const { buffer, bytesRead } = await handle.read(Buffer.alloc(HEAD_BYTES)).finally(() => handle.close());
  return buffer.toString('latin1', 0, bytesRead);
}

const damaged = () => kitRefusal('damaged_kit', 'it is damaged, as its checksum shows. Copy it again');
const cutShort = (detail: string) => kitRefusal('truncated_kit', `it is cut short${detail}. Copy it again`);

/** Reads the header, and checks all that needs no more than that. */
export async function readEnvelope(file: string): Promise<Envelope> {
  const stats = await stat(file).catch(() => undefined);
  if (!stats?.isFile()) throw badKit(`there is no file ${file}`);
  if (stats.size > limits.uploadBytes)
    throw kitRefusal('too_large', `it is larger than ${inMegabytes(limits.uploadBytes)}, the most a kit holds`, 413);
  if (stats.size === 0) throw cutShort(': the file is empty');

  const head = await headOf(file);
  const [first = '', header = '', checksum = '', rest] = head.split('\n', 4);
  if (!MAGIC.startsWith(first.slice(0, MAGIC.length)) || !first) throw badKit('it is not a Wirebench kit');
  const format = Number(first.slice(MAGIC.length));
  if (format > FORMAT) {
    const cause = `it was made by a newer Wirebench (kit format ${format}; this one reads up to ${FORMAT}). Update Wirebench`;
    throw kitRefusal('newer_kit', cause, 409);
  }
  if (rest === undefined && stats.size < HEAD_BYTES) throw cutShort(' within its header');
  if (first !== MAGIC + FORMAT || sha256Of(header) !== checksum) throw damaged();

  const stated = headerIn(header);
  const start = first.length + header.length + checksum.length + 3;
  const [size, expected] = [stats.size, start + stated.bytes];
  if (size < expected) throw cutShort(`, at ${formatCount(size)} of ${formatCount(expected)} bytes`);
  if (size > expected) throw damaged();
  return { ...stated, file, start };
}

function headerIn(text: string) {
  try {
    return headerSchema.parse(JSON.parse(text));
  } catch {
    throw badKit('its header cannot be read');
  }
}

export function decipherOf({ key, encryption }: OpenKit) {
  if (!key || !encryption) return undefined;
  const decipher = createDecipheriv(CIPHER, key, Buffer.from(encryption.iv, 'hex'));
  return decipher.setAuthTag(Buffer.from(encryption.tag, 'hex'));
}

/** Checks every byte, so that nothing is unpacked from a kit that is damaged or was tampered with. */
export async function openEnvelope(envelope: Envelope, passphrase?: string): Promise<OpenKit> {
  const { file, start, encryption, sha256 } = envelope;
  const body = () => createReadStream(file, { start });
  const hash = createHash('sha256');
  for await (const chunk of body()) hash.update(chunk);
  if (hash.digest('hex') !== sha256) throw damaged();
  if (!encryption) return envelope;

  if (!passphrase) throw kitRefusal('passphrase_needed', 'it is encrypted, and needs its passphrase');
  const kit = { ...envelope, key: await keyOf(passphrase, encryption.salt) };
  const decipher = decipherOf(kit)!;
  for await (const chunk of body()) decipher.update(chunk);
  try {
    decipher.final();
  } catch {
    throw kitRefusal('wrong_passphrase', 'the passphrase is wrong');
  }
  return kit;
}
