import { defineConfig } from 'vitest/config';
import { BaseSequencer, type TestSpecification } from 'vitest/node';
import { layerAliases } from './scripts/layer-aliases.js';

const suite = (name: string, options: object) => ({
  extends: true as const,
  test: { name, include: [`tests/${name}/**/*.test.ts`], ...options },
});

const slow = { testTimeout: 240_000, hookTimeout: 120_000, expect: { poll: { timeout: 20_000 } } };

/**
 * Long files would leave a core idle if they came last. So would twins, which wait much, unless files that only compute
 * run beside them. A suite stays together, so that its workers are reused.
 */
class LongestFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]) {
    const first = ['twins', 'definitions', 'rollouts', 'stamped-twins', 'esptool', 'mosquitto'];
    const order = [...first.map((name) => `/interop/${name}.`), '/interop/', '/e2e/twin', '/e2e/', '/api/', '/'];
    const rank = ({ moduleId }: TestSpecification) => order.findIndex((part) => moduleId.includes(part));
    return (await super.sort(files)).sort((a, b) => rank(a) - rank(b));
  }
}

export default defineConfig({
  resolve: { alias: layerAliases },
  test: {
    globalSetup: ['tests/support/build-cli.ts'],
    setupFiles: ['tests/support/clean-up.ts'],
    // On two cores, the third uses the time that tests spend waiting.
    maxWorkers: 3,
    // Loading the core costs more than many files' tests, so a worker keeps it. See tests/support/clean-up.ts.
    isolate: false,
    sequence: { sequencer: LongestFirst },
    testTimeout: 60_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 10_000 } },
    // Their files import each other without extensions, which only a bundler resolves.
    server: { deps: { inline: ['esptool-js', 'improv-wifi-serial-sdk'] } },
    projects: [suite('unit', {}), suite('api', {}), suite('e2e', slow), suite('interop', slow), suite('soak', slow)],
  },
});
