import { esphomeFacts } from '../../src/shared/definitions/esphome/facts';
import { searchComponents } from '../../src/shared/definitions/search-components';
import { allComponents, ownComponents } from '../../src/shared/definitions/catalogue';
import { checkDesign } from '../../src/shared/definitions/checks/check-design';
import { generate, preview } from '../../src/shared/definitions/generate';
import { importDefinition } from '../../src/shared/definitions/import/importing';
import { boards, cores, designFrom, designWith, identity, network, part } from '../support/designs';
import { writeConfiguration } from '../support/esphome-check';
import { peer, run } from '../support/peers';
import { adding, errorsIn, usablePart } from '../support/random-designs';
import { provideShippedCatalogue } from '../support/catalogue';

function timesOf(runs, work) {
  const times = Array.from({ length: runs }, (_, index) => {
    const start = performance.now();
    work(index);
    return performance.now() - start;
  }).sort((a, b) => a - b);
  return { median: times[runs >> 1], slow: times[Math.floor(runs * 0.95)] };
}

const ESPHOME_PARTS =
  `sensor.sht4x sensor.dallas_temp pcf8574 display.ssd1306_i2c sensor.bme280_i2c sensor.ina219 sensor.ads1115
  sensor.scd4x sensor.max6675 sensor.pzemac sensor.ld2410 sensor.wifi_signal sensor.uptime climate.thermostat cover.time_based
  number.template light.monochromatic binary_sensor.gpio switch.gpio sensor.template sensor.tsl2591 sensor.vl53l0x`.split(
    /\s+/,
  );

/** Each of the parts in turn, for as long as the board has room. */
function fortyParts(partAt) {
  let design = designWith(network(), { chip: 'ESP32-S3' });
  for (let turn = 0; design.parts.length < 40 && turn < 1000; turn++) {
    const candidate = adding(design, partAt(turn));
    if (errorsIn(candidate).length === 0) design = candidate;
  }
  return design;
}

const templates = (count) =>
  `esphome:\n  name: large\nesp32:\n  board: esp32dev\nsensor:\n${'  - platform: template\n    name: A sensor # a comment\n    lambda: return 1;\n'.repeat(count)}`;

function firstUse(report) {
  provideShippedCatalogue();
  report('Loading the catalogue, on its first use', timesOf(1, esphomeFacts).median, { unit: 'ms' });
  report('Indexing it, when the editor is idle', timesOf(1, () => searchComponents('')).median, { unit: 'ms' });
  const typed = ['sht40', 'humidity', 'i2c temperature', 'spi display'].flatMap((text) =>
    [...text].map((_, at) => text.slice(0, at + 1)),
  );
  const { slow } = timesOf(400, (index) => searchComponents(typed[index % typed.length]));
  report('Palette search at each key, 95th percentile', slow, {
    unit: 'ms',
    atMost: 16,
    detail: `${allComponents().length} components`,
  });
}

async function checkAndGenerate(report, kind, design) {
  const { yaml } = generate(design, identity);
  const { median, slow } = timesOf(300, () => {
    // Fresh parts, so that nothing worked out for the last run is reused.
    const fresh = { ...design, parts: design.parts.map((each) => ({ ...each, params: { ...each.params } })) };
    checkDesign(fresh);
    generate(fresh, identity);
  });
  const detail = `${design.parts.length} parts, ${yaml.split('\n').length} lines`;
  report(`Check and generate ${kind}, median`, median, { unit: 'ms', atMost: 16, detail });
  report(`Check and generate ${kind}, 95th percentile`, slow, { unit: 'ms', atMost: 16 });

  const start = performance.now();
  const { code, output } = await run(peer('esphome'), ['config', writeConfiguration(generate(design, identity))]);
  const peerTime = performance.now() - start;
  if (code !== 0) throw new Error(output);
  report('Times as fast as `esphome config`', peerTime / median, {
    detail: `${Math.round(peerTime)} ms; it checks more`,
  });
}

export async function measure(report) {
  firstUse(report);
  await checkAndGenerate(
    report,
    'our parts',
    fortyParts((turn) => usablePart(ownComponents[turn % ownComponents.length], turn % 80)),
  );
  await checkAndGenerate(
    report,
    "ESPHome's parts",
    fortyParts((turn) => part(ESPHOME_PARTS[turn % ESPHOME_PARTS.length])),
  );

  for (const count of [2_700, 27_000]) {
    const text = templates(count);
    const importing = (index) => preview(designFrom(importDefinition('large', `${text}# ${index}\n`, boards, cores)));
    report(`Import and export of ${Math.round(text.length / 1024)} KB`, timesOf(3, importing).median, { unit: 'ms' });
  }
}

export { removeScratchFolders } from '../support/scratch';
