import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { defineApi, filesFolder, type Fields, type Stored } from 'wirebench';

// The records live in one JSON file here. Replace the four functions to keep them anywhere else.
const file = join(filesFolder, 'data', '__NAME__.json');

function readAll(): Stored<Fields>[] {
  return existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : [];
}

function writeAll(records: Stored<Fields>[]) {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(`${file}.tmp`, JSON.stringify(records, null, 2), { flush: true });
  renameSync(`${file}.tmp`, file);
}

export default defineApi({
  access: 'admin',
  storage: {
    list: readAll,
    get: (id) => readAll().find((record) => record.id === id),
    put(record) {
      const records = readAll();
      const at = records.findIndex(({ id }) => id === record.id);
      records[at < 0 ? records.length : at] = record;
      writeAll(records);
    },
    remove: (id) => writeAll(readAll().filter((record) => record.id !== id)),
  },
});
