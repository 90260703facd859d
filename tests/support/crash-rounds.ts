import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { build } from 'esbuild';
import fc from 'fast-check';
import { loadTable } from '@core/store/table-loading';
import { scratchFolder } from './scratch';

/**
 * Kills a writing process at seeded moments, again and again on one folder. Answers with each acknowledged write
 * that was lost, and with how many kills fell inside a compaction.
 */
export async function crashRounds(rounds, seed) {
  const folder = scratchFolder();
  const writer = join(scratchFolder(), 'writer.cjs');
  await build({
    entryPoints: [join(import.meta.dirname, 'crash-writer.ts')],
    outfile: writer,
    bundle: true,
    platform: 'node',
  });
  const acknowledged = new Map();
  const result = { lost: [], writes: 0, duringCompaction: 0 };

  for (const [round, delay] of fc
    .sample(fc.noBias(fc.integer({ min: 0, max: 250 })), { seed, numRuns: rounds })
    .entries()) {
    const child = spawn(process.execPath, [writer, folder, String(round)], { stdio: ['ignore', 'pipe', 'inherit'] });
    const lines = createInterface({ input: child.stdout });
    const ended = once(child, 'close');
    lines.on('line', (line) => {
      const [id, version] = line.split(' ');
      acknowledged.set(id, Number(version));
      result.writes++;
    });
    await Promise.race([once(lines, 'line'), ended]);
    await sleep(delay);
    child.kill('SIGKILL');
    const [code] = await ended;
    if (code !== null && process.platform !== 'win32') throw new Error(`The writer ended by itself in round ${round}`);

    const collections = join(folder, 'collections');
    if (['notes.json.tmp', 'notes.journal.jsonl.tmp'].some((name) => existsSync(join(collections, name))))
      result.duringCompaction++;
    const { records } = await loadTable(collections, 'notes');
    for (const [id, version] of acknowledged) {
      if (!(records.get(id)?.version >= version)) result.lost.push(`round ${round}: ${id} version ${version}`);
    }
  }
  return result;
}
