import { afterAll } from 'vitest';
import { removeScratchFolders } from './scratch';

afterAll(removeScratchFolders);
