import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CHIP_FAMILIES } from '@shared/definitions/chips';
import { sampleImage } from '@simulator/board/sample-image';
import { scratchFolder } from './scratch';
import { stampableImages } from './stamps';

/**
 * A stand-in for the `esphome` program that plays the one step that needs the toolchain: `compile` leaves a sample
 * image where ESPHome would leave the firmware. Give `program` to the core as WIREBENCH_ESPHOME or in its settings.
 *
 * With `real`, the path of ESPHome, that generates the C++ first, and runs every other command.
 */
export function esphomeDouble({ real } = {}) {
  const folder = scratchFolder();
  const program = join(folder, 'esphome');
  const script = join(import.meta.dirname, 'esphome-double.cjs');
  writeFileSync(program, `#!${process.execPath}\nrequire(${JSON.stringify(script)})(__dirname);\n`, { mode: 0o755 });
  writeFileSync(join(folder, 'calls'), '');
  const images = Object.fromEntries(CHIP_FAMILIES.map((chip) => [chip, sampleImage(chip, 0x20000, 'built')]));
  for (const chip of CHIP_FAMILIES) writeFileSync(join(folder, `${chip}.bin`), images[chip]);
  for (const chip of ['ESP32', 'ESP8266'])
    writeFileSync(join(folder, `${chip}.stampable.bin`), stampableImages(chip).factory);

  /**
   * From now on `compile` prints `lines`, then exits with `code` or, with `hang`, waits beside a child process.
   * It leaves the file `elf` as the build's. With `upload` as `hang` or `sent`, that command does so without calling anybody.
   */
  const behave = (behaviour = {}) =>
    writeFileSync(join(folder, 'behaviour.json'), JSON.stringify({ real, ...behaviour }));
  behave();
  return {
    program,
    images,
    behave,
    /** The arguments of each call so far. */
    calls: () => readFileSync(join(folder, 'calls'), 'utf8').split('\n').filter(Boolean),
  };
}
