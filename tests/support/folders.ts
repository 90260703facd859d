import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { ZipFile } from 'yazl';
import { peer } from './peers';
import { scratchFolder } from './scratch';

export const WIFI_PASSWORD = 'otter-on-the-weir';

const config = (name, rest = '') => `# The ${name}.
substitutions:
  name: ${name}   # as the router knows it

packages:
  base: !include common/base.yaml
${rest}`;

/** A folder as people keep them: packages, a subfolder with a secrets file that points up, a header, a local component. */
export const HOUSE = {
  'secrets.yaml': `# Never commit this.\nwifi_ssid: weir\nwifi_password: "${WIFI_PASSWORD}"\nota_password: over-the-air-9\nunused: not-for-any-board\n`,
  'common/base.yaml': `esphome:
  name: \${name}

esp32:
  board: esp32dev

logger:

wifi:
  ssid: !secret wifi_ssid
  password: !secret wifi_password
  ap:
    password: fallback-hotspot-41

api:

ota:
  - platform: esphome
    password: !secret ota_password

sensor:
  - platform: uptime
    name: Uptime
`,
  'common/unused.yaml': 'esphome:\n  name: ${name}\n',
  'pool-pump.yaml': config('pool-pump', '\nswitch:\n  - platform: gpio\n    name: Pump\n    pin: 26  # the relay\n'),
  'porch.yml': config('porch_light', '\nesphome:\n  includes: [lib]\n\nswitch: !include_dir_list switches\n'),
  'switches/lamp.yaml': 'platform: template\nname: Lamp\noptimistic: true\n',
  'lib/glow.h': 'inline int glow() { return 7; }\n',
  'shed/secrets.yaml': '<<: !include ../secrets.yaml\n',
  'shed/meter.yaml': `esphome:
  name: meter
esp8266:
  board: d1_mini
wifi:
  ssid: !secret wifi_ssid
  password: !secret wifi_password
external_components:
  source: ../components
  components: [tally]
tally:
`,
  'components/tally/__init__.py': 'import esphome.config_validation as cv\n\nCONFIG_SCHEMA = cv.Schema({})\n',
  'components/other/__init__.py': '',
  '.hidden.yaml': config('hidden'),
  'archive/old.yaml': config('old'),
  '.esphome/storage/x.yaml': config('built'),
  'docker-compose.yml': 'services:\n  esphome:\n    image: esphome\n',
  'notes.txt': 'Not for the page.\n',
};

export function writeFiles(root, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), content);
  }
  return root;
}

export const folderOf = (files) => writeFiles(join(scratchFolder(), 'esphome'), files);

/** Every entry with its time and content, to tell that nothing was written. */
export const fingerprint = (root) =>
  Object.fromEntries(
    readdirSync(root, { recursive: true }).map((path) => {
      const found = statSync(join(root, path));
      const digest =
        found.isFile() &&
        createHash('sha1')
          .update(readFileSync(join(root, path)))
          .digest('hex');
      return [path, `${found.mtimeMs} ${digest}`];
    }),
  );

export const gitIn =
  (cwd) =>
  (...args) =>
    execFileSync(peer('git'), ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', ...args], {
      cwd,
      stdio: 'pipe',
    });

export function zipWith(files, prefix = '') {
  const zip = new ZipFile();
  for (const [path, content] of Object.entries(files))
    zip.addBuffer(Buffer.from(content.to ?? content), prefix + path, content.to ? { mode: 0o120777 } : {});
  zip.end();
  return buffer(zip.outputStream);
}
