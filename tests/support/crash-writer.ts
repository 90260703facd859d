import { z } from 'zod';
import { SYSTEM } from '@core/store/record-source';
import { Store } from '@core/store/store';

const WRITERS = 16;
const WRITES_EACH = 100_000;
const [folder, round] = process.argv.slice(2);
const schema = z.object({ name: z.string(), version: z.number(), text: z.string() });

/** Creates and updates records while compacting without pause, and prints each write once it is acknowledged. */
async function main() {
  const store = new Store(folder, console);
  const notes = await store.openCollection({
    name: 'notes',
    singular: 'note',
    plural: 'notes',
    idField: 'name',
    schema,
  });
  const table = await store.table('notes');
  const write = async (writer) => {
    for (let step = 0; step < WRITES_EACH; step++) {
      const name = step % 50 === 0 ? `new-${round}-${writer}-${step}` : `kept-${writer}-${step % 20}`;
      const fields = { name, version: (notes.get(name)?.version ?? 0) + 1, text: 'é'.repeat(100) };
      await (notes.get(name) ? notes.update(name, fields, SYSTEM) : notes.create(fields, SYSTEM));
      process.stdout.write(`${name} ${fields.version}\n`);
    }
  };
  const compact = async () => {
    for (let step = 0; step < WRITES_EACH; step++) await table.compact();
  };
  await Promise.all([compact(), ...Array.from({ length: WRITERS }, (_, writer) => write(writer))]);
}

void main();
