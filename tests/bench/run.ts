import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { cpus } from 'node:os';
import { removeScratchFolders } from '../support/scratch';

// Each `*.bench.ts` beside this file exports `async function measure(report)`. `npm run bench -- store` runs one.
const wanted = process.argv.slice(2);
const names = readdirSync(import.meta.dirname)
  .filter((file) => file.endsWith('.bench.ts'))
  .map((file) => file.replace('.bench.ts', ''))
  .filter((name) => wanted.length === 0 || wanted.includes(name));

const round = (value) => Number(value.toPrecision(3)).toLocaleString('en');

/** Prints one figure, with its target if it has `atLeast` or `atMost`. */
function report(label, value, { unit = '', atLeast, atMost, detail } = {}) {
  const target = atLeast !== undefined ? `at least ${atLeast}` : atMost !== undefined ? `at most ${atMost}` : '';
  const holds = value >= (atLeast ?? -Infinity) && value <= (atMost ?? Infinity);
  const verdict = target && `  [${target}: ${holds ? 'holds' : 'MISSED'}]`;
  console.log(`  ${label}: ${round(value)} ${unit}${verdict}${detail ? `  (${detail})` : ''}`);
}

if (names.length === 1) {
  console.log(`\n${names[0]}, on ${cpus().length} x ${cpus()[0].model} with Node ${process.version}`);
  const { measure } = await import(`./${names[0]}.bench.ts`);
  await measure(report).finally(removeScratchFolders);
} else {
  // Each in a process of its own, so that none measures the garbage of another.
  for (const name of names)
    execFileSync(process.execPath, [...process.execArgv, import.meta.filename, name], { stdio: 'inherit' });
}
