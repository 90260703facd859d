import { afterAll, beforeAll, expect, test } from 'vitest';
import { FeatureContext } from '@core/feature';
import { addressOf, apiUrl, splitKey } from '@shared/api/address';
import { routes } from '@shared/api/routes';
import { startTestCore } from '../support/core';

let core;
beforeAll(async () => (core = await startTestCore()));
afterAll(() => core.close());

const mapped = Object.keys(routes)
  .map(splitKey)
  .map(({ method, path }) => `${method} ${apiUrl(path)}`);
const served = () => core.services.router.routes.map(({ method, path }) => `${method} ${path}`);

test("the core serves every route of the map, and no other but those of users' code", async () => {
  expect(served().filter((route) => !mapped.includes(route))).toContain('POST /api/v1/visit/:id');
  for (const { id } of (await core.api.get('apis')).body.data.items) await core.api.get(`apis/${id}/delete`);
  expect(served().toSorted()).toEqual(mapped.toSorted());
});

test('a feature cannot serve a route that the map lacks', () => {
  expect(() => new FeatureContext(core.services).route('GET nowhere', () => {})).toThrow('Add the route "GET nowhere"');
});

test.each([
  ['fleet', undefined, '/adminapi/v1/fleet'],
  ['/api/v1/lectures/:id', { params: { id: 7 } }, '/api/v1/lectures/7'],
  ['databases/:name/:key', { params: { name: ':key', key: 'a/b?$&' } }, '/adminapi/v1/databases/%3Akey/a%2Fb%3F%24%26'],
  ['files/*', { params: { '*': 'a b/#1.txt' } }, '/adminapi/v1/files/a%20b/%231.txt'],
  ['trash', { query: { search: 'a&b', all: true, orderBy: undefined } }, '/adminapi/v1/trash?search=a%26b&all=true'],
])('the address of %s', (path, parts, address) => {
  expect(addressOf(path, parts)).toBe(address);
});
