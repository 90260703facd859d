import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { bundledPackages } from './bundled-packages.js';

const LICENCE_FILE = /^(licen[cs]e|copying|notice|third-?party-?notices)/i;
/** Licences that ask for no more than these notices. Any other stops the build, to be looked at. */
const PERMISSIVE =
  /^(MIT|MIT-0|ISC|0BSD|BSD-[23]-Clause|Apache-2\.0|BlueOak-1\.0\.0|OFL-1\.1|Zlib|CC0-1\.0|Unlicense)$/;

/** What a package carries under other terms than its own. */
const CARRIED = {
  'esptool-js':
    'Includes the flasher stubs that Wirebench sends to a board: esp-flasher-stub 1.2.2, Copyright (c) 2025 Espressif ' +
    'Systems (Shanghai) CO LTD, under Apache-2.0 or MIT at your choice. Source: https://github.com/espressif/esp-flasher-stub',
  'monaco-editor':
    'Includes the Codicons font, Copyright (c) Microsoft Corporation, under CC-BY-4.0: https://creativecommons.org/licenses/by/4.0/',
};

const read = (path) => readFileSync(path, 'utf8').replaceAll('\r\n', '\n').trim();

function isPermissive(expression) {
  const choices = expression.replace(/[()]/g, '').split(' OR ');
  return choices.some((choice) => choice.split(' AND ').every((licence) => PERMISSIVE.test(licence)));
}

function noticeOf(folder) {
  const { name, version, license, licenses, author } = JSON.parse(read(join(folder, 'package.json')));
  const terms = license ?? licenses?.[0]?.type ?? 'no stated licence';
  if (!isPermissive(terms))
    throw new Error(`${name} is shipped under ${terms}, which scripts/write-notices.js does not know.`);
  const files = readdirSync(folder, { withFileTypes: true }).filter(
    (file) => file.isFile() && LICENCE_FILE.test(file.name),
  );
  const by = author ? `, by ${author.name ?? author}` : '';
  const texts = files.map((file) => read(join(folder, file.name)));
  if (texts.length === 0)
    texts.push(`Published under ${terms}${by}, with no licence file. The terms: https://spdx.org/licenses/${terms}`);
  return { title: `${name} ${version} (${terms})`, text: [CARRIED[name] ?? [], texts].flat().join('\n\n') };
}

/** The packages that cannot be bundled are installed beside the app. */
const installed = Object.entries(JSON.parse(read('package-lock.json')).packages)
  .filter(([folder, { dev, devOptional }]) => folder && !dev && !devOptional && existsSync(folder))
  .map(([folder]) => folder);

const notices = [...new Set([...bundledPackages(), ...installed])].map(noticeOf);
const titlesByText = new Map();
for (const { title, text } of notices.sort((a, b) => a.title.localeCompare(b.title, 'en'))) {
  titlesByText.set(text, new Set(titlesByText.get(text)).add(title));
}

const sections = [
  `Wirebench\n\n${read('LICENSE')}`,
  'Wirebench includes the packages below. The desktop app also includes Electron and Chromium, whose notices are the\n' +
    'files LICENSE.electron.txt and LICENSES.chromium.html in its folder. ESPHome is not included.',
  ...[...titlesByText].map(([text, titles]) => `${[...titles].join('\n')}\n\n${text}`),
];
writeFileSync('out/THIRD-PARTY-NOTICES.txt', `${sections.join(`\n\n${'='.repeat(100)}\n\n`)}\n`);
