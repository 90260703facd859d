import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { nodeCodecs } from '@core/serial/node-codecs';
import { flash } from '@shared/flasher/flash';
import { boardPort } from '@simulator/board/board-port';
import { CLI } from './peers';
import { scratchFolder } from './scratch';

export const MiB = 1024 * 1024;

export function fileWith(bytes, name = 'firmware.bin') {
  const path = join(scratchFolder(), name);
  writeFileSync(path, bytes);
  return path;
}

/** Whether the simulated board's flash holds these bytes. */
export const holds = (board, bytes, offset = 0) =>
  Buffer.compare(board.memory.bytes.subarray(offset, offset + bytes.length), bytes) === 0;

/** Flashes a simulated board in this process. */
export const flashBoard = (board, bytes, options = {}) =>
  flash({
    port: options.port ?? boardPort('test', board),
    codecs: nodeCodecs,
    signal: new AbortController().signal,
    partsFor: async () => [{ name: 'firmware.bin', offset: 0, bytes }],
    onProgress() {},
    ...options,
  });

/** Runs `wirebench simulate board` on a free port. */
export async function startBoardProcess(...args) {
  const child = spawn(process.execPath, [CLI, 'simulate', 'board', '--listen', '127.0.0.1:0', ...args], {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const [line] = await once(child.stdout, 'data');
  return {
    url: /\w+:\/\/\S+/.exec(String(line))[0],
    async stop() {
      child.kill();
      await once(child, 'exit');
    },
  };
}
