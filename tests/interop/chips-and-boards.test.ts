import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { esphomeBoard, esphomeBoards } from '@shared/definitions/boards/esphome-boards';
import { chips } from '@shared/definitions/chips';
import { generate } from '@shared/definitions/generate';
import { designFrom, identity, networked, part } from '../support/designs';
import { checkWithEsphome } from '../support/esphome-check';
import { peer, run } from '../support/peers';
import { adding, errorsIn } from '../support/random-designs';
import { scratchFolder } from '../support/scratch';

const inRepository = (path) => join(import.meta.dirname, '../..', path);

let known;
beforeAll(async () => {
  const { stdout, stderr } = await run(peer('python'), [inRepository('tests/interop/fixtures/chip_facts.py')]);
  expect(stderr).toBe('');
  known = JSON.parse(stdout);
});

describe.each(Object.values(chips).filter(({ variant }) => variant))('the row of the $family', (chip) => {
  test("has ESPHome's pins and hardware", () => {
    const { pins, rom: _rom, ...facts } = known[chip.family];
    const sorted = (gpios) => gpios.toSorted((a, b) => a - b);
    expect({
      variant: chip.variant,
      adc1: sorted(chip.adc1),
      adc2: sorted(chip.adc2),
      wake: sorted(chip.wake),
      i2cBuses: chip.i2c.buses,
      hasUsb: chip.hasUsb ?? false,
      hasRmt: chip.rmt !== undefined,
      wifi: chip.wifi,
      isIdfOnly: chip.isIdfOnly ?? false,
    }).toEqual(facts);

    const saying = (pattern) => pins.flatMap((verdict, gpio) => (pattern.test(verdict) ? gpio : []));
    const drivable = chip.gpios.filter((gpio) => ![...chip.flash, ...chip.inputOnly].includes(gpio));
    expect(saying(/^refused|flash/i).filter((gpio) => drivable.includes(gpio))).toEqual([]);
    expect(chip.strapping.filter((gpio) => drivable.includes(gpio))).toEqual(saying(/strapping/));
    expect(chip.console).toEqual(expect.arrayContaining(saying(/USB/)));
    // ESPHome lets through a few that the package lacks, or that modules wire to their flash.
    const stricter = { ESP32: [20], 'ESP32-C2': chip.flash }[chip.family] ?? [];
    expect(saying(/^$/).filter((gpio) => !drivable.includes(gpio))).toEqual(stricter);
  });

  // The flasher and the simulated board read the same row, so they cannot check each other's addresses.
  test("has esptool's registers", () => {
    const { rom } = known[chip.family];
    const register = (name) => rom[`RTC_CNTL_${name}_REG`];
    const { usbOtg, ...watchdogs } = chip.reset ?? {};
    expect(chip.rom.spi).toEqual({ base: rom.SPI_REG_BASE, user2: rom.SPI_USR2_OFFS, data: rom.SPI_W0_OFFS });
    expect({
      watchdog: { config: register('WDTCONFIG0'), timeout: register('WDTCONFIG1'), lock: register('WDTWPROTECT') },
      superWatchdog: {
        config: register('SWD_CONF'),
        lock: register('SWD_WPROTECT'),
        key: rom.RTC_CNTL_SWD_WKEY,
        autoFeedBit: Math.log2(rom.RTC_CNTL_SWD_AUTO_FEED_EN),
      },
    }).toMatchObject(watchdogs);
    expect({ straps: rom.GPIO_STRAP_REG, options: register('OPTION1'), staysForced: true }).toMatchObject(
      typeof usbOtg === 'object' ? usbOtg : {},
    );
  });
});

test('the table of boards is what the installed ESPHome gives, and each is on one of our chips', async () => {
  const fresh = join(scratchFolder(), 'board-table.ts');
  expect(await run(peer('python'), [inRepository('scripts/list-boards.py'), fresh])).toMatchObject({ code: 0 });
  const table = readFileSync(fresh, 'utf8');
  expect(readFileSync(inRepository('src/shared/definitions/boards/board-table.ts'), 'utf8')).toBe(table);
  expect(esphomeBoards()).toHaveLength(table.match(/"id":/g).length);
});

const SOME_BOARDS = 'seeed_xiao_esp32c6 d1 thing featheresp32 esp32-s3-devkitc1-n16r8 m5stack-tab5-p4'.split(' ');

test("ESPHome accepts designs on its boards, and reads the boards' names as we do", async () => {
  const ids = process.env.WIREBENCH_ALL_BOARDS ? esphomeBoards().map(({ id }) => id) : SOME_BOARDS;
  const designs = ids.map((id) => {
    const { chip, pins } = esphomeBoard(id);
    const base = networked(chip.family);
    const isFree = (gpio) => chip.gpios.includes(gpio) && ![...chip.flash, 17, pins.SDA, pins.SCL].includes(gpio);
    const name = Object.keys(pins).find((each) => isFree(pins[each])) ?? 'GPIO4';
    const yaml = `${base.yaml}\nbinary_sensor: [{platform: gpio, id: named, pin: {number: ${name}}}]`;
    const design = designFrom({ name: id.slice(0, 60), board: id, yaml, config: { components: base.parts } });
    return { design: [part('bh1750'), part('relay')].reduce(adding, design), gpio: pins[name] ?? 4 };
  });
  expect(designs.flatMap(({ design }) => errorsIn(design))).toEqual([]);
  const results = await checkWithEsphome(designs.map(({ design }) => generate(design, identity)));
  for (const [at, { config, log }] of results.entries()) {
    expect.soft((config?.esp32 ?? config?.esp8266)?.board, log).toBe(ids[at]);
    expect.soft(config?.binary_sensor[0].pin.number, ids[at]).toBe(designs[at].gpio);
  }
  expect(results[ids.indexOf('m5stack-tab5-p4')].config.esp32.engineering_sample).toBe(true);
});
