import { badRequest } from '../../api/errors';
import { quote } from '../../source-code/literals';
import { indentAt, lineEndOf, parseSource } from '../../source-code/parse-source';
import { applyEdits, insertion, removal, reordering, textAt, type Edit } from '../../source-code/sequence';
import { nodesIn, type FlowField, type FlowList } from './flow';
import type { PaletteEntry } from './palette';
import { readFlow } from './read-flow';

export interface Source {
  text: string;
  path: string;
}

/** Before the item at `at`, or after the last. */
export interface Place {
  list: FlowList;
  at: number;
}

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '{': '&#123;', '}': '&#125;' };
const SPELLERS: Record<FlowField['spelling'], (value: string) => string> = {
  code: (value) => value,
  string: quote,
  markup: (value) => value.replace(/[&<>{}]/g, (character) => ENTITIES[character]!),
};

// Texts that meet become one, and comments join their neighbours, so neither is counted.
const countNodes = (text: string, path: string) =>
  nodesIn(readFlow(text, path)).filter(({ kind }) => kind !== 'text' && kind !== 'comment').length;

/** Every edit answers with the whole new text, and throws if that would not parse. */
function checked({ text, path }: Source, edits: Edit[]): string {
  const edited = applyEdits(text, edits);
  parseSource(edited, path);
  return edited;
}

export function setField(source: Source, field: FlowField, value: string, spelling = field.spelling): string {
  const plain = (text: string) => text.replaceAll('\r\n', '\n');
  const shown = spelling === field.spelling ? field.value : textAt(source.text, field.span);
  if (plain(value) === plain(shown)) return source.text;
  const [before, after] = field.around ?? ['', ''];
  const spelt = plain(SPELLERS[spelling](value)).replaceAll('\n', lineEndOf(source.text));
  const text = before + spelt + after;
  return checked(source, [{ ...field.span, text }, ...(field.twin ? [{ ...field.twin, text }] : [])]);
}

function importOf({ text, path }: Source, name: string): Edit[] {
  const { program } = parseSource(text, path);
  const imports = program.body.filter((statement) => statement.type === 'ImportDeclaration');
  if (imports.some(({ specifiers }) => specifiers.some(({ local }) => local.name === name))) return [];
  const ours = imports.find(
    ({ source, importKind, specifiers }) =>
      source.value === 'wirebench' && importKind !== 'type' && specifiers.at(-1)?.type === 'ImportSpecifier',
  );
  if (!ours) {
    const start = program.body[0] ? readFlow(text, path).items[program.directives.length]!.span.start : text.length;
    return [{ start, end: start, text: `import { ${name} } from 'wirebench';${lineEndOf(text)}` }];
  }
  const { end } = ours.specifiers.at(-1)!;
  return [{ start: end!, end: end!, text: `, ${name}` }];
}

export function addNode(source: Source, { list, at }: Place, entry: PaletteEntry): string {
  const words = new Set(source.text.match(/[\w$]+/g));
  const fresh = (name: string) => {
    let number = 1;
    while (words.has(number === 1 ? name : name + number)) number++;
    return number === 1 ? name : name + number;
  };
  const code = entry.code(fresh, list.isAsync ? 'await' : 'void');
  const imported = entry.needs ? importOf(source, entry.needs) : [];
  return checked(source, [...imported, ...insertion(source.text, list, at, code)]);
}

export const removeNode = (source: Source, { list, at }: Place) => checked(source, removal(source.text, list, at));

export function canMove(from: Place, to: Place): boolean {
  const { start, end } = from.list.items[from.at]!.span;
  if (from.list === to.list) return to.at !== from.at && to.at !== from.at + 1;
  const isIntoItself = to.list.inner.start >= start && to.list.inner.end <= end;
  return from.list.holds === to.list.holds && from.list.holds !== 'expression' && !isIntoItself;
}

export function moveNode(source: Source, from: Place, to: Place): string {
  const { text, path } = source;
  const { span } = from.list.items[from.at]!;
  const edits =
    from.list === to.list
      ? reordering(text, from.list, from.at, to.at > from.at ? to.at - 1 : to.at)
      : [
          ...removal(text, from.list, from.at),
          ...insertion(text, to.list, to.at, textAt(text, span), indentAt(text, span.start)),
        ];
  const edited = applyEdits(text, edits);
  // Without a semicolon, or behind a comment, a statement can run into its new neighbour and still parse.
  if (countNodes(edited, path) !== countNodes(text, path))
    throw badRequest('There it would run into the code beside it. Move it in the code view.');
  return edited;
}
