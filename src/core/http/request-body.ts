import type { IncomingMessage } from 'node:http';
import { Readable } from 'node:stream';
import { badRequest, messageOf, tooLarge } from '@shared/errors';
import { inMegabytes, limits } from '@shared/limits';

const overLimit = (what: string, limit: number) => tooLarge(`${what} may hold at most ${inMegabytes(limit)}`);

async function* chunksUpTo(source: Readable, limit: number, what: string): AsyncGenerator<Buffer> {
  let size = 0;
  try {
    // The socket must outlive a refusal, or the caller would never read it.
    for await (const chunk of source.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
      if ((size += chunk.length) > limit) throw overLimit(what, limit);
      yield chunk;
    }
  } finally {
    source.resume();
  }
}

/** The whole of a stream, refused once it passes the limit. */
export async function readUpTo(source: Readable, limit: number, what: string): Promise<Buffer> {
  const chunks: Buffer[] = [];
  for await (const chunk of chunksUpTo(source, limit, what)) chunks.push(chunk);
  return Buffer.concat(chunks);
}

function refuseDeclaredLength(request: IncomingMessage, limit: number, what: string): void {
  if (Number(request.headers['content-length']) > limit) throw overLimit(what, limit);
}

export function uploadStream(request: IncomingMessage): Readable {
  refuseDeclaredLength(request, limits.uploadBytes, 'An upload');
  return Readable.from(chunksUpTo(request, limits.uploadBytes, 'An upload'), { objectMode: false });
}

export async function readJsonBody(request: IncomingMessage): Promise<unknown> {
  refuseDeclaredLength(request, limits.jsonBodyBytes, 'A JSON body');
  const bytes = await readUpTo(request, limits.jsonBodyBytes, 'A JSON body');
  return bytes.length === 0 ? undefined : parseJson(new TextDecoder().decode(bytes), 'The body');
}

/** Parses untrusted JSON within the nesting limit. */
export function parseJson(text: string, what: string): unknown {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw badRequest(`${what} is not valid JSON: ${messageOf(error)}`);
  }
  checkShape(value, 1);
  return value;
}

function checkShape(value: unknown, depth: number): void {
  if (typeof value !== 'object' || value === null) return;
  if (depth > limits.jsonDepth) throw badRequest(`JSON may be nested at most ${limits.jsonDepth} levels deep`);
  if (Object.hasOwn(value, '__proto__')) throw badRequest('"__proto__" cannot be used as a key. Choose another name.');
  for (const child of Array.isArray(value) ? value : Object.values(value)) checkShape(child, depth + 1);
}
