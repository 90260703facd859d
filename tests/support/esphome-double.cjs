// The program behind esphome-double.ts.
const { spawn, spawnSync } = require('node:child_process');
const { appendFileSync, copyFileSync, mkdirSync, readFileSync, writeFileSync } = require('node:fs');
const { join } = require('node:path');

function chipIn(yaml) {
  if (/^esp8266:/m.test(yaml)) return 'ESP8266';
  const variant = /(?:variant|board): *\S*?esp32-?([sc]\d)/i.exec(yaml);
  return variant ? `ESP32-${variant[1].toUpperCase()}` : 'ESP32';
}

function leaveImages(folder, file) {
  const data = process.env.ESPHOME_DATA_DIR;
  const output = join(data, 'build', 'double');
  for (const made of [output, join(data, 'storage')]) mkdirSync(made, { recursive: true });
  const image = join(folder, `${chipIn(readFileSync(file, 'utf8'))}.bin`);
  for (const name of ['firmware.bin', 'firmware.factory.bin', 'firmware.ota.bin'])
    copyFileSync(image, join(output, name));
  writeFileSync(
    join(data, 'storage', `${file}.json`),
    JSON.stringify({ firmware_bin_path: join(output, 'firmware.bin') }),
  );
}

module.exports = function play(folder) {
  const args = process.argv.slice(2);
  const [command, file] = args;
  const { real, lines = [], code = 0, hang } = JSON.parse(readFileSync(join(folder, 'behaviour.json'), 'utf8'));
  appendFileSync(join(folder, 'calls'), `${args.join(' ')}\n`);

  if (real) {
    const { status } = spawnSync(real, command === 'compile' ? [...args, '--only-generate'] : args, {
      stdio: 'inherit',
    });
    if (status !== 0 || command !== 'compile') process.exit(status ?? 1);
  }
  if (command === 'version') return console.log('Version: 2026.10.0');
  console.log(`INFO A test double plays "${command}"`);
  for (const line of lines) console.log(line);
  if (hang) return console.log(`child ${spawn(process.execPath, ['-e', 'setTimeout(() => {}, 60000)']).pid}`);
  if (command === 'compile' && code === 0) leaveImages(folder, file);
  process.exitCode = code;
};
