import { syncBuiltinESMExports } from 'node:module';
import { afterAll, vi } from 'vitest';

/** Replaces a function of one of Node's modules for this file. `vi.mock` would miss what an earlier file has loaded. */
export function replaceBuiltIn(module, name, replacement) {
  const spy = vi.spyOn(module, name).mockImplementation(replacement);
  syncBuiltinESMExports();
  afterAll(() => {
    spy.mockRestore();
    syncBuiltinESMExports();
  });
}
