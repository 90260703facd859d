import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import Module, { createRequire } from 'node:module';
import { basename, dirname, join } from 'node:path';
import { Script } from 'node:vm';
import { crc32 } from 'node:zlib';

const CHECKSUM_BYTES = 4;

/** V8 refuses bytecode of another version or with other flags, but would run bytecode that is damaged. */
function readBytecode(file: string): Buffer | undefined {
  try {
    const saved = readFileSync(file);
    const bytecode = saved.subarray(0, -CHECKSUM_BYTES);
    return crc32(bytecode) === saved.readUInt32LE(bytecode.length) ? bytecode : undefined;
  } catch {
    return undefined;
  }
}

function writeBytecode(file: string, script: Script): void {
  const bytecode = script.createCachedData();
  const checksum = Buffer.alloc(CHECKSUM_BYTES);
  checksum.writeUInt32LE(crc32(bytecode));
  writeFileSync(file, Buffer.concat([bytecode, checksum]));
}

/**
 * While `load` runs, the files of `codeFolder` start from the bytecode in `cacheFolder`. Each has its content's digest
 * in its name, so none is ever stale. Node's own cache holds only a file's top level. This one also holds every
 * function that has run by the time of `save`, which does nothing if all was found, and never fails.
 */
export async function withCodeCache<T>(codeFolder: string, cacheFolder: string, load: () => Promise<T>) {
  const scripts = new Map<string, Script>();
  let isComplete = true;
  const { extensions } = createRequire(join(codeFolder, '/'));
  extensions['.cjs'] = (module, filename) => {
    if (dirname(filename) !== codeFolder) return extensions['.js'](module, filename);
    const file = join(cacheFolder, `${basename(filename)}.bytecode`);
    const cachedData = readBytecode(file);
    const script = new Script(Module.wrap(readFileSync(filename, 'utf8')), { filename, cachedData });
    isComplete &&= script.cachedDataRejected === false;
    scripts.set(file, script);
    script.runInThisContext()(module.exports, createRequire(filename), module, filename, codeFolder);
  };
  const loaded = await load().finally(() => delete extensions['.cjs']);

  function save(): void {
    if (isComplete) return;
    isComplete = true;
    try {
      rmSync(cacheFolder, { recursive: true, force: true });
      mkdirSync(cacheFolder, { recursive: true });
      for (const [file, script] of scripts) writeBytecode(file, script);
    } catch {
      // The next start then compiles, as this one did.
    }
  }
  return { loaded, save };
}
