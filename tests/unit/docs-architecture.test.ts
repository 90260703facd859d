import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';

const SRC = join(import.meta.dirname, '../../src');
const page = readFileSync(join(SRC, '../docs/architecture.md'), 'utf8');

test('the table of features has each of them, with the places that it has', () => {
  const names = new Set(['core', 'renderer'].flatMap((layer) => readdirSync(join(SRC, layer, 'features'))));
  const placesOf = (name) =>
    [`shared/${name}`, `shared/api/routes/${name}.ts`, `core/features/${name}`, `renderer/features/${name}`].map(
      (path) => existsSync(join(SRC, path)),
    );
  const rows = Array.from(page.matchAll(/^\| `([a-z-]+)` \|[^|]+\|(.+)\|$/gm), ([, name, ticks]) => [
    name,
    ticks.split('|').map((cell) => cell.includes('✓')),
  ]);
  expect(new Map(rows)).toEqual(new Map([...names].map((name) => [name, placesOf(name)])));
});

test('every source path that it names is there', () => {
  const paths = Array.from(page.matchAll(/`((?:shared|core|renderer|simulator)\/[a-z/.-]+)`/g), ([, path]) => path);
  expect(paths.length).toBeGreaterThan(0);
  expect(paths.filter((path) => !existsSync(join(SRC, path)))).toEqual([]);
});
