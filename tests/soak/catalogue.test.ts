import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Catalogue } from '@core/features/esphome/catalogue';
import { OwnComponents } from '@core/features/esphome/own-components';
import { isKnownType } from '@shared/definitions/catalogue';
import { esphomeFacts } from '@shared/definitions/esphome/facts';
import { readShippedCatalogue } from '../support/catalogue';
import { APP_FOLDER } from '../support/core';
import { peer } from '../support/peers';
import { scratchFolder } from '../support/scratch';

test('for another version of ESPHome the catalogue is made again, and the one that ships is what this one gives', async () => {
  const shipped = readShippedCatalogue();
  const [app, data] = [scratchFolder(), scratchFolder()];
  const components = shipped.components.filter(({ type }) => type !== 'sensor.sht4x');
  mkdirSync(join(app, 'resources/catalogue'), { recursive: true });
  writeFileSync(
    join(app, 'resources/catalogue/esphome.json'),
    JSON.stringify({ ...shipped, version: '2021.1.0', components }),
  );
  const catalogue = new Catalogue(app, data, new OwnComponents(APP_FOLDER));
  expect(isKnownType('sensor.sht4x')).toBe(false);

  await catalogue.follow({ version: shipped.version, location: peer('esphome') });
  expect([isKnownType('sensor.sht4x'), esphomeFacts().version]).toEqual([true, shipped.version]);
  const outline = (file) =>
    file.components.map(({ type, chips, field }) => [type, chips, file.fields[field].keys?.length]);
  expect(outline(await catalogue.unless())).toEqual(outline(shipped));

  await catalogue.follow({ version: '2021.1.0', location: peer('esphome') });
  expect(isKnownType('sensor.sht4x')).toBe(false);
});
