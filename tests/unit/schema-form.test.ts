import { MantineProvider } from '@mantine/core';
import { createElement } from 'react';
import { renderToStaticMarkup } from 'react-dom/server';
import { expect, test, vi } from 'vitest';
import { z } from 'zod';
import { describeSchema } from '@shared/entities/describe';
import { mergeFields } from '@shared/records/merge';

vi.stubGlobal('addEventListener', () => {});
const { SchemaForm } = await import('../../src/renderer/form/schema-form');

const draw = (schema, value, mode = 'edit', errors) =>
  renderToStaticMarkup(
    createElement(
      MantineProvider,
      {},
      createElement(SchemaForm, { schema: describeSchema(schema), value, mode, errors }),
    ),
  );

test('a lazy schema is drawn as deep as its value goes, and no deeper', () => {
  const zone = z.object({ label: z.string(), inner: z.lazy(() => z.array(zone)) });
  const html = draw(zone, { label: 'site', inner: [{ label: 'hall', inner: [{ label: 'bay', inner: [] }] }] });
  expect([...html.matchAll(/<input[^>]* value="(\w+)"/g)].map(([, value]) => value)).toEqual(['site', 'hall', 'bay']);
});

test('field metadata shapes the inputs', () => {
  const schema = z.object({
    serial: z.string().meta({ static: true, label: 'Serial number', hint: 'On the lid' }),
    code: z.string().meta({ secret: true, group: 'Access' }),
  });
  const value = { serial: 'A1', code: 'hush' };
  const input = (mode, holding) =>
    new RegExp(`<input[^>]* value="${holding}"[^>]*>`).exec(draw(schema, value, mode))[0];
  expect(input('edit', 'A1')).toMatch(/readonly/i);
  expect(input('add', 'A1')).not.toMatch(/readonly/i);
  expect(input('edit', 'hush')).toContain('type="password"');
  expect(input('view', 'hush')).toMatch(/readonly/i);
  expect(draw(schema, value)).toMatch(/Serial number.*On the lid.*Access.*Code/s);
  expect(draw(schema, value, 'preview')).not.toMatch(/<input/);
});

test('a static field that the core refuses can be mended', () => {
  const schema = z.object({ serial: z.string().meta({ static: true }) });
  expect(draw(schema, {})).toMatch(/readonly/i);
  expect(draw(schema, {}, 'edit', { serial: ['Required'] })).not.toMatch(/readonly/i);
});

test('two edits of one object clash only where they change the same member', () => {
  const merge = (ours, theirs) => mergeFields(['keys'], { keys: { a: 1, b: 1 } }, { keys: ours }, { keys: theirs });
  expect(merge({ a: 2 }, { a: 1, b: 1, c: 1 })).toStrictEqual({
    merged: { keys: { a: 2, c: 1 } },
    taken: ['keys'],
    clashes: [],
  });
  expect(merge({ a: 2 }, { a: 3 })).toMatchObject({ merged: { keys: { a: 2 } }, clashes: ['keys'] });
});
