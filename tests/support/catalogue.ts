import { readFileSync } from 'node:fs';
import { provideCatalogue } from '../../src/shared/definitions/esphome/facts';

export const readShippedCatalogue = () =>
  JSON.parse(readFileSync(new URL('../../resources/catalogue/esphome.json', import.meta.url), 'utf8'));

/** For code that runs with no core, which would provide its own. */
export const provideShippedCatalogue = () => provideCatalogue(readShippedCatalogue);
