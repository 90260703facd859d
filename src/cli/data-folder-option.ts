import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Option } from 'commander';
import type { Core, CoreOptions } from '@core/core';
import { defaultDataFolder } from '@core/paths/default-data-folder';

export const dataOption = () =>
  new Option('--data <dir>', 'the data folder')
    .default(defaultDataFolder(), "the desktop app's")
    .argParser((folder) => resolve(folder));

export async function coreOptionsFor(dataFolder: string): Promise<CoreOptions> {
  const { createLog } = await import('@core/log');
  return {
    dataFolder,
    // The built command line lies in out/cli.
    appFolder: fileURLToPath(new URL('../..', import.meta.url)),
    log: createLog(dataFolder),
  };
}

/** Opens the data folder without listening anywhere, for the length of one command. */
export async function withCore<T>(dataFolder: string, work: (core: Core) => Promise<T>): Promise<T> {
  const { startCore } = await import('@core/core');
  const core = await startCore(await coreOptionsFor(dataFolder));
  return work(core).finally(() => core.close());
}
