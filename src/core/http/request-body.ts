import type { IncomingMessage } from 'node:http';
import { Readable } from 'node:stream';
import { tooLarge } from '@shared/api/errors';
import { isNestedPast } from '@shared/text/json-text';
import { inMegabytes, limits } from '@shared/api/limits';
import { pacer } from '../pacer';
import { parseLongJson, tooDeep } from './parse-json';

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

/** A stream as pieces of text. With `fatal`, bytes that are not UTF-8 throw. */
export async function* textUpTo(source: Readable, limit: number, what: string, fatal = false): AsyncGenerator<string> {
  const decoder = new TextDecoder('utf-8', { fatal });
  const pause = pacer();
  for await (const chunk of chunksUpTo(source, limit, what)) {
    yield decoder.decode(chunk, { stream: true });
    await pause();
  }
  yield decoder.decode();
}

export async function readJsonBody(request: IncomingMessage, isShort = false): Promise<unknown> {
  refuseDeclaredLength(request, limits.jsonBodyBytes, 'A JSON body');
  let text = '';
  for await (const piece of textUpTo(request, limits.jsonBodyBytes, 'A JSON body')) {
    text += piece;
    if (!isShort || text.length <= limits.signInBodyBytes) continue;
    if (isNestedPast(limits.jsonDepth, text)) throw tooDeep();
    throw tooLarge(`The body of this request may hold at most ${limits.signInBodyBytes / 1024} KB`);
  }
  return text === '' ? undefined : parseLongJson(text, 'The body');
}
