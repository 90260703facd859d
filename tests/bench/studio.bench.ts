import { ownComponents } from '../../src/shared/devices/catalogue';
import { checkDesign } from '../../src/shared/devices/checks/check-design';
import { generate, preview } from '../../src/shared/devices/generate';
import { importDefinition } from '../../src/shared/devices/import/importing';
import { boards, cores, designFrom, designWith, identity, network } from '../support/designs';
import { writeConfiguration } from '../support/esphome-check';
import { peer, run } from '../support/peers';
import { adding, errorsIn, usablePart } from '../support/random-designs';

function timesOf(runs, work) {
  const times = Array.from({ length: runs }, (_, index) => {
    const start = performance.now();
    work(index);
    return performance.now() - start;
  }).sort((a, b) => a - b);
  return { median: times[runs >> 1], slow: times[Math.floor(runs * 0.95)] };
}

/** The catalogue in turn, for as long as the board has room. */
function fortyParts() {
  let design = designWith(network(), { chip: 'ESP32-S3' });
  for (let turn = 0; design.parts.length < 40 && turn < 1000; turn++) {
    const candidate = adding(design, usablePart(ownComponents[turn % ownComponents.length], turn % 80));
    if (errorsIn(candidate).length === 0) design = candidate;
  }
  return design;
}

const templates = (count) =>
  `esphome:\n  name: large\nesp32:\n  board: esp32dev\nsensor:\n${'  - platform: template\n    name: A sensor # a comment\n    lambda: return 1;\n'.repeat(count)}`;

export async function measure(report) {
  const design = fortyParts();
  const { yaml } = generate(design, identity);
  const { median, slow } = timesOf(300, () => {
    // Fresh parts, so that nothing worked out for the last run is reused.
    const fresh = { ...design, parts: design.parts.map((part) => ({ ...part })) };
    checkDesign(fresh);
    generate(fresh, identity);
  });
  const detail = `${design.parts.length} parts, ${yaml.split('\n').length} lines`;
  report('Check and generate, median', median, { unit: 'ms', atMost: 16, detail });
  report('Check and generate, 95th percentile', slow, { unit: 'ms', atMost: 16 });

  const start = performance.now();
  const { code, output } = await run(peer('esphome'), ['config', writeConfiguration(generate(design, identity))]);
  const peerTime = performance.now() - start;
  if (code !== 0) throw new Error(output);
  report('Times as fast as `esphome config`', peerTime / median, {
    detail: `${Math.round(peerTime)} ms; it checks more`,
  });

  for (const count of [2_700, 27_000]) {
    const text = templates(count);
    const importing = (index) => preview(designFrom(importDefinition('large', `${text}# ${index}\n`, boards, cores)));
    report(`Import and export of ${Math.round(text.length / 1024)} KB`, timesOf(3, importing).median, { unit: 'ms' });
  }
}
