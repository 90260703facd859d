import { defineConfig } from 'vitest/config';
import { BaseSequencer, type TestSpecification } from 'vitest/node';
import { layerAliases } from './scripts/layer-aliases.js';

const suite = (name: string, options: object) => ({
  extends: true as const,
  test: { name, include: [`tests/${name}/**/*.test.ts`], ...options },
});

const slow = { testTimeout: 240_000, hookTimeout: 120_000, expect: { poll: { timeout: 20_000 } } };

/** The files that compile firmware take longest, and would leave a core idle if they came last. */
class TwinsFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]) {
    const rank = ({ moduleId }: TestSpecification) =>
      Number(!/twin[^/]*$/.test(moduleId)) - Number(/starters/.test(moduleId));
    return (await super.sort(files)).sort((a, b) => rank(a) - rank(b));
  }
}

export default defineConfig({
  resolve: { alias: layerAliases },
  test: {
    globalSetup: ['tests/support/build-cli.ts'],
    setupFiles: ['tests/support/clean-up.ts'],
    maxWorkers: 2,
    sequence: { sequencer: TwinsFirst },
    testTimeout: 60_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 10_000 } },
    // Its files import each other without extensions, which only a bundler resolves.
    server: { deps: { inline: ['esptool-js'] } },
    projects: [
      suite('unit', {}),
      // Loading the core costs more than most files' tests, so a worker keeps it. See tests/support/clean-up.ts.
      suite('api', { isolate: false }),
      suite('e2e', slow),
      suite('interop', slow),
      suite('soak', slow),
    ],
  },
});
