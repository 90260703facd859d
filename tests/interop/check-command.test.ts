import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { peer, run, wirebench } from '../support/peers';
import { scratchFolder } from '../support/scratch';
import { BUILD, startTwinCore, succeeded } from '../support/twins';

// The command line and the core share it, and so a definition's object files.
const dataFolder = scratchFolder();

function check(definition, ...args) {
  const env = { ...process.env, WIREBENCH_ESPHOME: peer('esphome') };
  return wirebench(['check', definition, '--data', dataFolder, ...args], { env, timeout: BUILD.timeout });
}

/** As Python's XML parser reads it. */
async function readReport(file) {
  const script = `import json, sys, xml.etree.ElementTree as xml
suite = xml.parse(sys.argv[1]).find("testsuite")
cases = {case.get("name"): {inner.tag: inner.get("message") for inner in case} for case in suite}
print(json.dumps({**suite.attrib, "cases": cases}))`;
  return JSON.parse((await run(peer('python'), ['-c', script, file])).stdout);
}

async function changeDemo(changes) {
  const core = await startTwinCore({ dataFolder });
  await succeeded(core.api.post('devicedefinitions/demo', changes)).finally(core.close);
}

describe('`wirebench check`', BUILD, () => {
  const report = join(scratchFolder(), 'reports', 'junit.xml');

  test('passes the checks that demo comes with', async () => {
    const { code, output } = await check('demo', '--junit', report);
    expect(output).toMatch(/^(\d) of \1 checks passed, on a simulated twin\.$/m);
    expect(code).toBe(0);
    const { tests, failures, errors } = await readReport(report);
    expect([Number(tests) > 1, failures, errors]).toEqual([true, '0', '0']);
  });

  test('exits with 1 when a check fails or crashes, and still runs the others', async () => {
    const relay = { do: 'expect', endpoint: 'switch/relay/state', seconds: 0.5 };
    await changeDemo({
      yaml: 'binary_sensor:\n  - id: part_button\n    on_press:\n      - lambda: abort();\n',
      checks: [
        {
          name: 'Wrong <&> "\u0007"',
          steps: [
            { ...relay, value: 'ON' },
            { do: 'wait', seconds: 600 },
          ],
        },
        { name: 'No such input', steps: [{ do: 'set', endpoint: 'sensor/none/state', value: 1 }] },
        {
          name: 'Crash',
          steps: [
            { do: 'set', endpoint: 'binary_sensor/button/state', value: true },
            { do: 'wait', seconds: 60 },
          ],
        },
        { name: 'Right', steps: [{ ...relay, value: 'OFF', seconds: 20 }] },
      ],
    });
    const { code, stdout } = await check('demo', '--junit', report);
    expect([code, stdout.trim().split('\n').at(-1)]).toEqual([1, '1 of 4 checks passed, on a simulated twin.']);
    expect(await readReport(report)).toMatchObject({
      tests: '4',
      failures: '3',
      cases: {
        'Wrong <&> "?"': { failure: expect.stringMatching(/^Expect ON on switch\/relay\/state within 0.5 s: /) },
        'No such input': { failure: expect.stringContaining('There are: ') },
        Crash: { failure: expect.stringContaining('The firmware crashed. It aborted.') },
      },
    });
    expect(readFileSync(report, 'utf8')).toContain('Connected');
  });

  test('exits with 3 when the checks cannot be run', async () => {
    await changeDemo({ yaml: 'binary_sensor:\n  - id: part_button\n    on_press:\n      - lambda: nonsense();\n' });
    const broken = await check('demo', '--junit', report);
    expect([broken.code, broken.stderr]).toEqual([3, expect.stringMatching(/Line 4: .nonsense. was not declared/)]);
    expect(await readReport(report)).toMatchObject({ tests: '4', errors: '4', failures: '0' });
    expect(await check('none')).toMatchObject({ code: 3, stderr: expect.stringContaining('none') });
    await changeDemo({ checks: [] });
    expect(await check('demo')).toMatchObject({ code: 3, stderr: expect.stringContaining('demo has no checks') });
  });
});
