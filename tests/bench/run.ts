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

console.log(`${cpus().length} x ${cpus()[0].model}, Node ${process.version}`);
try {
  for (const name of names) {
    console.log(`\n${name}`);
    const { measure } = await import(`./${name}.bench.ts`);
    await measure(report);
  }
} finally {
  removeScratchFolders();
}
