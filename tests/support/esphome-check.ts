import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { base64In } from '@shared/definitions/binary-files';
import { peer, run } from './peers';
import { scratchFolder } from './scratch';

/** Writes a configuration as ESPHome wants it, and gives the path of its main file. */
export function writeConfiguration({ yaml, secrets, files = {} }) {
  const folder = scratchFolder();
  for (const [path, text] of Object.entries({ ...files, 'device.yaml': yaml, 'secrets.yaml': secrets })) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), base64In(text) ? Buffer.from(base64In(text), 'base64') : text);
  }
  return join(folder, 'device.yaml');
}

/** What real ESPHome makes of each configuration: `{config, log, cpp}`, where `config` is null if it refused. */
export async function checkWithEsphome(configurations, { generate = false } = {}) {
  const python = join(dirname(peer('esphome')), 'python');
  const script = join(import.meta.dirname, 'esphome-check.py');
  const paths = configurations.map(writeConfiguration);
  const flags = [generate && '--generate', paths.length > 200 && '--load-all'].filter(Boolean);
  const { stdout, stderr } = await run(python, [script, ...flags, ...paths]);
  // Python writes NaN and Infinity, which JSON lacks.
  const lines = stdout.replace(/(?<=": )(NaN|-?Infinity)\b/g, 'null').split('\n');
  const results = lines.filter(Boolean).map((line) => JSON.parse(line));
  if (results.length !== paths.length)
    throw new Error(`ESPHome answered for ${results.length} of ${paths.length} files:\n${stderr}`);
  return results;
}
