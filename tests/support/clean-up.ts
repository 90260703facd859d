import { readFileSync } from 'node:fs';
import { provideCatalogue } from '@shared/devices/esphome/facts';
import { afterAll, vi } from 'vitest';
import { removeScratchFolders, scratchFolder } from './scratch';

// A core provides its own.
provideCatalogue(() =>
  JSON.parse(readFileSync(new URL('../../resources/catalogue/esphome.json', import.meta.url), 'utf8')),
);

// A command without --data must not find the developer's own folder.
process.env.WIREBENCH_DATA = scratchFolder();

afterAll(removeScratchFolders);

// The next file may run in this same process.
afterAll(() => {
  vi.useRealTimers().restoreAllMocks().unstubAllEnvs().unstubAllGlobals();
});
