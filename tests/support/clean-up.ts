import { afterAll, vi } from 'vitest';
import { removeScratchFolders, scratchFolder } from './scratch';
import { provideShippedCatalogue } from './catalogue';

provideShippedCatalogue();

// A command without --data must not find the developer's own folder.
process.env.WIREBENCH_DATA = scratchFolder();

afterAll(removeScratchFolders);

// The next file may run in this same process.
afterAll(() => {
  vi.useRealTimers().restoreAllMocks().unstubAllEnvs().unstubAllGlobals();
});
