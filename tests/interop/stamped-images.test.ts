import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { stampImage } from '@core/features/firmware/stamp-image';
import { CHIP_FAMILIES } from '@shared/definitions/chips';
import { peer, run } from '../support/peers';
import { scratchFolder } from '../support/scratch';
import { stampIn } from '../support/stamps';

const stamp = {
  texts: { name: 'unit7' },
  network: { wifi: [{ ssid: 'Barn', password: 'hay-and-straw' }] },
  settings: {},
};

test("esptool's image-info accepts the stamped factory and OTA images of each chip, and notices an unmended one", async () => {
  const cwd = scratchFolder();
  async function esptool(...args) {
    const { code, stdout, output } = await run(
      peer('python'),
      [join(import.meta.dirname, 'fixtures/images.py'), ...args],
      { cwd },
    );
    expect(code, output).toBe(0);
    return stdout;
  }
  const chips = CHIP_FAMILIES.map((family) => family.toLowerCase().replace('-', ''));
  await esptool('make', ...chips);

  const files = chips.flatMap((chip) =>
    ['factory', 'ota'].map((kind) => {
      const stamped = stampImage(readFileSync(join(cwd, `${chip}.${kind}.bin`)), stamp);
      expect(stampIn(stamped)).toMatchObject({ name: 'unit7', psk0: 'hay-and-straw' });
      // It reads only the first image of a file, which in a whole flash is the bootloader.
      writeFileSync(
        join(cwd, `${chip}.${kind}.app`),
        stamped.subarray(chip === 'esp8266' ? 0x1000 : kind === 'ota' ? 0 : 0x10000),
      );
      return `${chip}.${kind}.app`;
    }),
  );
  const unmended = readFileSync(join(cwd, 'esp32.ota.app'));
  unmended.write('unit8', unmended.indexOf('unit7'));
  writeFileSync(join(cwd, 'esp32.unmended.app'), unmended);

  const reports = (await esptool('info', ...files, 'esp32.unmended.app')).split('FILE ').slice(1);
  const verdicts = reports.map((report) => [report.split('\n')[0], report.match(/(?<=\()(in)?valid/g)]);
  expect(Object.fromEntries(verdicts)).toEqual({
    ...Object.fromEntries(files.map((file) => [file, file.startsWith('esp8266') ? ['valid'] : ['valid', 'valid']])),
    'esp32.unmended.app': ['invalid', 'invalid'],
  });
});
