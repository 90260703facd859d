import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { exampleRecord } from '@shared/low-code/curl-lines';
import { isBuiltInRoute } from '@shared/low-code/page-routes';
import { schemaOfKeys } from '@shared/low-code/schema-of-keys';

test("no page can take the route of one of the app's own screens", () => {
  const features = join(import.meta.dirname, '../../src/renderer/features');
  const routes = readdirSync(features)
    .flatMap((name) => [...readFileSync(join(features, name, 'index.ts'), 'utf8').matchAll(/\bpath: '([^'*][^']*)'/g)])
    .map(([, path]) => (path.startsWith('/') ? path : `/admin/${path}`));
  expect(routes.length).toBeGreaterThan(25);
  expect(routes.filter((route) => !isBuiltInRoute(route))).toEqual([]);
});

test('the example record in the curl lines fits its keys', () => {
  const bounds = fc
    .tuple(fc.nat(30), fc.nat(30), fc.boolean(), fc.boolean())
    .map(([min, span, hasMin, hasMax]) => ({ ...(hasMin && { min }), ...(hasMax && { max: min + span }) }));
  const { keys } = fc.letrec((tie) => ({
    keys: fc.dictionary(fc.constantFrom('a', 'b', 'c d'), tie('key')),
    key: fc.oneof(
      { maxDepth: 2 },
      fc.tuple(fc.constantFrom('string', 'number'), bounds).map(([type, limits]) => ({ type, ...limits })),
      fc.constantFrom({ type: 'boolean' }, { type: 'record' }, { type: 'string', email: true, min: 20 }),
      fc.tuple(tie('key'), bounds).map(([of, limits]) => ({ type: 'array', of, ...limits })),
      tie('keys').map((inner) => ({ type: 'object', keys: inner })),
      fc
        .array(fc.oneof(fc.string(), tie('key')), { minLength: 1, maxLength: 2 })
        .map((options) => ({ type: 'union', options })),
    ),
  }));
  fc.assert(
    fc.property(keys, (given) => void schemaOfKeys(given).parse(exampleRecord(given))),
    { seed: 7 },
  );
});
