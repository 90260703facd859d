import type { Socket } from 'node:net';

const GATHER_MS = 100;

const waiting = new Set<() => void>();
let timer: NodeJS.Timeout | undefined;

function release(): void {
  timer = waiting.size > 0 ? setTimeout(release, GATHER_MS).unref() : undefined;
  for (const flush of waiting) flush();
}

/**
 * Passes a socket's data on together with that of all others. A fleet's readings arrive one by one, and to decode and sync
 * each alone costs several times as much. What comes after a quiet moment is not held back.
 */
export function gatherReads(socket: Socket): void {
  const readers = socket.listeners('data') as ((chunk: Buffer) => void)[];
  const chunks: Buffer[] = [];
  let bytes = 0;
  function flush(): void {
    waiting.delete(flush);
    bytes = 0;
    for (const chunk of chunks.splice(0)) for (const read of readers) read(chunk);
  }
  socket.removeAllListeners('data').prependListener('close', flush).prependListener('error', flush);
  socket.on('data', (chunk: Buffer) => {
    chunks.push(chunk);
    waiting.add(flush);
    if (!timer) release();
    else if ((bytes += chunk.length) > socket.readableHighWaterMark) flush();
  });
}
