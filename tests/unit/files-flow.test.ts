import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { addNode, canMove, moveNode, removeNode, setField } from '@shared/files/flow/edit-flow';
import { listsIn, nodesIn } from '@shared/files/flow/flow';
import { PALETTE } from '@shared/files/flow/palette';
import { readFlow } from '@shared/files/flow/read-flow';
import { outlineJson } from '@shared/source-code/json-outline';
import { keepLineEnds } from '@shared/source-code/line-ends';
import { applyEdits, insertion, removal, reordering } from '@shared/source-code/sequence';

function open(text, path = 'example.tsx') {
  const root = readFlow(text, path);
  const source = { text, path };
  const nodes = nodesIn(root);
  const list = (label) => [...listsIn(root)].find((each) => each.label === label);
  return {
    root,
    source,
    nodes,
    list,
    set: (label, value) =>
      setField(
        source,
        nodes.flatMap(({ fields }) => fields).findLast((each) => each.label === label),
        value,
      ),
    add: (label, at, entry) =>
      addNode(
        source,
        { list: list(label), at },
        PALETTE.find((each) => each.label === entry),
      ),
  };
}

test('each construct is a node, and the rest is code', () => {
  const { nodes } = open(`import x from 'x';
    export function f(a) { let n = 1; n = 2; g(n); if (a) return; for (const b of a) {} while (a) {} class C {} return <b>hi {a}</b>; }
    // alone

    devices.onMessage('demo', '#', async (m) => { await devices.send('demo', 'relay', 'on'); await collections.visit.create({ a: 1 }); });`);
  expect(nodes.map(({ kind }) => kind).join(' ')).toBe(
    'code function comment deviceMessage variable variable call condition loop loop code return return element text value sendAction createRecord value',
  );
});

test.each([
  ['const a = "x";', 'Value', `it's </script>\n`, `const a = 'it\\'s </script>\\n';`],
  ['f(/* none */);', 'Arguments', '1, 2', 'f(1, 2);'],
  ['const f = x => { x; };', 'Parameters', 'a, b', 'const f = (a, b) => { x; };'],
  ['function f() { return; }', 'Value', '1', 'function f() { return 1; }'],
  ['const a = <b>hi</b>;', 'Tag', 'Text', 'const a = <Text>hi</Text>;'],
  ['const a = <b>hi</b>;', 'Attributes', 'id="x"', 'const a = <b id="x">hi</b>;'],
  ['const a = <b> hi </b>;', 'Text', '{a} <i>', 'const a = <b> &#123;a&#125; &lt;i&gt; </b>;'],
  [`devices.send('a', 'b', 'c');`, 'Value', '5', `devices.send('a', 'b', 'c', 5);`],
  ['\ufeffif (a) {\r\n  b();\r\n}\r\n', 'If', 'a &&\n  c', '\ufeffif (a &&\r\n  c) {\r\n  b();\r\n}\r\n'],
])('%j with its %s set to %j', (text, label, value, expected) => {
  expect(open(text).set(label, value)).toBe(expected);
});

test('an edit that would not parse is refused with the reason', () => {
  expect(() => open('if (a) {}').set('If', 'a +')).toThrow('Unexpected token');
});

test.each([
  ['if (a) b();', 'Then', 1, 'Return', 'if (a) {\n  b();\n  return;\n}'],
  ['if (a) b()', 'Else', 0, 'Return', 'if (a) b()\nelse {\n  return;\n}'],
  ['if (a) {}', 'Else', 0, 'Call', 'if (a) {} else {\n  console.log();\n}'],
  ['const value = 1; // one\n', 'File', 1, 'Variable', 'const value = 1; // one\nconst value2 = 0;\n'],
  ['x = <br />;', 'Children', 0, 'Text', 'x = <br>\n  Text\n</br>;'],
  ['f({\n  a: 1, // one\n});', 'With', 1, 'Property', "f({\n  a: 1, // one\n  name: '',\n});"],
  ['', 'File', 0, 'Send action', "import { devices } from 'wirebench';\nvoid devices.send('', '', '');\n"],
  [
    "import { log } from 'wirebench';\nasync function f() {}",
    'Does',
    0,
    'Create record',
    "import { log, collections } from 'wirebench';\nasync function f() {\n  await collections[''].create({});\n}",
  ],
])('%j gains in %s at %i: %s', (text, label, at, entry, expected) => {
  expect(open(text).add(label, at, entry)).toBe(expected);
});

test('a node moves with its comment, also into another block', () => {
  const { source, list } = open('// why\na();\nif (x) {\n  b();\n}\n');
  expect(moveNode(source, { list: list('File'), at: 0 }, { list: list('Then'), at: 1 })).toBe(
    'if (x) {\n  b();\n  // why\n  a();\n}\n',
  );
  expect(canMove({ list: list('File'), at: 1 }, { list: list('Then'), at: 0 })).toBe(false);
});

test('a move that would join two statements is refused', () => {
  const { source, root } = open('[1].map(f);\nconst a = b\n');
  expect(() => moveNode(source, { list: root, at: 0 }, { list: root, at: 2 })).toThrow('run into the code beside it');
});

describe("over the project's own source", () => {
  const project = join(import.meta.dirname, '../..');
  const files = ['src', 'scripts', 'resources'].flatMap((folder) =>
    readdirSync(join(project, folder), { recursive: true })
      .filter((name) => /\.(tsx?|js)$/.test(name))
      .sort()
      .map((name) => ({ path: join(folder, name), text: readFileSync(join(project, folder, name), 'utf8') })),
  );
  const pick = (items, number) => items[number % items.length];
  const anyFile = fc
    .tuple(fc.noBias(fc.constantFrom(...files.filter(({ path }) => !path.endsWith('.d.ts')))), fc.boolean())
    .map(([{ path, text }, windows]) => open(windows ? `\ufeff${text.replaceAll('\n', '\r\n')}` : text, path));
  const check = (property) =>
    fc.assert(fc.property(anyFile, fc.noBias(fc.nat()), fc.noBias(fc.nat()), property), {
      seed: 7,
      numRuns: 200,
      endOnFailure: true,
    });
  const openLists = (root) => [...listsIn(root)].filter(({ holds }) => holds !== 'expression');
  const squeezed = (text) => text.replace(/[\s,]/g, '');

  test('opening a file and saving every field changes no byte, and nodes leave nothing out', () => {
    expect(files.length).toBeGreaterThan(500);
    for (const { text, path } of files) {
      const { root, nodes, source } = open(text, path);
      const changed = nodes
        .flatMap(({ fields }) => fields)
        .filter((field) => setField(source, field, field.value) !== text);
      expect(changed).toEqual([]);
      expect(
        applyEdits(
          text,
          root.items.map(({ span }) => ({ ...span, text: '' })),
        ).trim(),
        path,
      ).toMatch(/^(#!.*)?$/);
    }
  });

  test('a field edit changes only its own range', () =>
    check(({ source, nodes }, first) => {
      const fields = nodes
        .flatMap((node) => node.fields)
        .filter(
          ({ label, spelling }) =>
            spelling !== 'code' || ['If', 'Value', 'Arguments', 'Function', 'Of'].includes(label),
        );
      fc.pre(fields.length > 0);
      const field = pick(fields, first);
      const [before, after] = field.around ?? ['', ''];
      const spelt = field.spelling === 'string' ? "'edited'" : `${before}edited${after}`;
      const { text } = source;
      expect(setField(source, field, 'edited')).toBe(
        text.slice(0, field.span.start) + spelt + text.slice(field.span.end),
      );
    }));

  test('a new node appears at its place, and nothing else changes', () =>
    check(({ source, root }, first, second) => {
      const list = pick(openLists(root), first);
      const entry = pick(
        PALETTE.filter(({ fits, needs, kind }) => fits === list.holds && !needs && kind !== 'text'),
        second,
      );
      const at = second % (list.items.length + 1);
      const { text, path } = source;
      const edited = addNode(source, { list, at }, entry);
      const from = list.missing ? list.inner.start : (list.items[at - 1]?.span.end ?? list.inner.start);
      const to = list.missing ? list.inner.end : (list.items[at]?.span.start ?? list.inner.end);
      expect(edited.startsWith(text.slice(0, from)) && edited.endsWith(text.slice(to)), path).toBe(true);
      const ofKind = (nodes) => nodes.filter(({ kind }) => kind === entry.kind).length;
      expect(ofKind(open(edited, path).nodes), path).toBeGreaterThan(ofKind(nodesIn(root)));
    }));

  test('removing a node takes its own text and no other', () =>
    check(({ source, root }, first, second) => {
      const lists = openLists(root).filter(({ items }) => items.length > 0);
      fc.pre(lists.length > 0);
      const list = pick(lists, first);
      const at = second % list.items.length;
      const rest = applyEdits(source.text, [{ ...list.items[at].span, text: list.missing ? '{}' : '' }]);
      expect(squeezed(removeNode(source, { list, at })), source.path).toBe(squeezed(rest));
    }));

  test('moving a node down and back up restores every byte', () =>
    check(({ source, root }, first, second) => {
      const plain = ({ kind, note }) => kind !== 'text' && kind !== 'comment' && !note;
      const lists = openLists(root).filter(({ items }) => items.length > 1 && items.every(plain));
      fc.pre(lists.length > 0);
      const list = pick(lists, first);
      const at = second % (list.items.length - 1);
      const moved = open(moveNode(source, { list, at }, { list, at: at + 2 }), source.path);
      const same = openLists(moved.root).find(
        ({ inner }) => inner.start === list.inner.start && inner.end === list.inner.end,
      );
      expect(moveNode(moved.source, { list: same, at: at + 1 }, { list: same, at }), source.path).toBe(source.text);
    }));
});

test('edits to a JSON list agree with the same edits to its value', () => {
  const lists = fc.array(fc.jsonValue({ maxDepth: 2 }), { minLength: 1, maxLength: 5 });
  fc.assert(
    fc.property(lists, fc.constantFrom(0, 2, '\t'), fc.nat(), fc.nat(), (given, indent, first, second) => {
      const text = JSON.stringify(given, null, indent);
      const list = JSON.parse(text);
      const { children } = outlineJson(text);
      const [from, to] = [first % list.length, second % (list.length + 1)];
      const after = (edits) => JSON.parse(applyEdits(text, edits));
      expect(after(insertion(text, children, to, '7'))).toEqual(list.toSpliced(to, 0, 7));
      expect(after(removal(text, children, from))).toEqual(list.toSpliced(from, 1));
      expect(after(reordering(text, children, from, 0))).toEqual([list[from], ...list.toSpliced(from, 1)]);
    }),
    { seed: 7, numRuns: 200 },
  );
});

test.each([
  ['a\r\nb\nc\rd', 'a\nb\nc\nd', 'a\r\nb\nc\rd'],
  ['a\r\nb\nc\r\n', 'a\r\nB\r\nnew\r\nc\r\n', 'a\r\nB\nnew\nc\r\n'],
  ['a\r\n', 'a\nb\n', 'a\r\nb\r\n'],
  ['a', 'a\nb', 'a\nb'],
])('the line ends of %j survive the edit %j', (original, edited, expected) => {
  expect(keepLineEnds(original, edited)).toBe(expected);
});
