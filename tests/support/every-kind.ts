import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { boardFor, network, part } from './designs';

/** A drawn relay, and a package with an entity of each kind. */
export const everyKind = {
  name: 'every-kind',
  board: boardFor('ESP32').name,
  yaml: 'packages:\n  - !include kinds.yaml\n',
  config: {
    components: [...network(), part('relay', { pin: 26 }, 'pump')],
    files: { 'kinds.yaml': readFileSync(join(import.meta.dirname, '../interop/fixtures/every-kind.yaml'), 'utf8') },
  },
};
