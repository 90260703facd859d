// The program behind esphome-double.ts.
const { spawn, spawnSync } = require('node:child_process');
const { appendFileSync, copyFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } = require('node:fs');
const { basename, dirname, join } = require('node:path');

function chipIn(yaml) {
  if (/^esp8266:/m.test(yaml)) return 'ESP8266';
  const variant = /(?:variant|board): *\S*?esp32-?([sc]\d)/i.exec(yaml);
  return variant ? `ESP32-${variant[1].toUpperCase()}` : 'ESP32';
}

function leaveImages(folder, file, real, elf) {
  const data = process.env.ESPHOME_DATA_DIR ?? join(dirname(file), '.esphome');
  const storage = join(data, 'storage', `${basename(file)}.json`);
  if (!real) {
    mkdirSync(dirname(storage), { recursive: true });
    writeFileSync(storage, JSON.stringify({ firmware_bin_path: join(data, 'build', 'firmware.bin') }));
  }
  const output = dirname(JSON.parse(readFileSync(storage, 'utf8')).firmware_bin_path);
  mkdirSync(output, { recursive: true });
  if (elf) copyFileSync(elf, join(output, 'firmware.elf'));
  const isStamped = /^wirebench_stamp:/m.test(readFileSync(file, 'utf8'));
  const board = join(dirname(file), 'wirebench-board.yaml');
  const chip = chipIn(readFileSync(existsSync(board) ? board : file, 'utf8'));
  for (const name of ['firmware.bin', 'firmware.factory.bin', 'firmware.ota.bin'])
    copyFileSync(join(folder, `${chip}${isStamped ? '.stampable' : ''}.bin`), join(output, name));
}

module.exports = function play(folder) {
  const args = process.argv.slice(2);
  const compiles = args.includes('compile');
  const {
    real,
    lines = [],
    code = 0,
    hang,
    upload,
    elf,
  } = JSON.parse(readFileSync(join(folder, 'behaviour.json'), 'utf8'));
  appendFileSync(join(folder, 'calls'), `${args.join(' ')}\n`);

  if (real) {
    const { status } = spawnSync(real, compiles ? [...args, '--only-generate'] : args, { stdio: 'inherit' });
    if (status !== 0 || !compiles) process.exit(status ?? 1);
  }
  if (args[0] === 'version') return console.log('Version: 2026.10.0');
  if (args[0] === 'upload' && upload) {
    console.log('Uploading: [======      ] 50%');
    return upload === 'hang' && setTimeout(() => {}, 60000);
  }
  if (!compiles) throw new Error(`The test double only compiles. Give it the real ESPHome for "${args[0]}".`);
  console.log('INFO A test double plays the compiler');
  for (const line of lines) console.log(line);
  if (hang) return console.log(`child ${spawn(process.execPath, ['-e', 'setTimeout(() => {}, 60000)']).pid}`);
  if (code === 0) leaveImages(folder, args.at(-1), real, elf);
  process.exitCode = code;
};
