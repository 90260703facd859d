import { afterAll } from 'vitest';
import { removeScratchFolders, scratchFolder } from './scratch';

// A command without --data must not find the developer's own folder.
process.env.WIREBENCH_DATA = scratchFolder();

afterAll(removeScratchFolders);
