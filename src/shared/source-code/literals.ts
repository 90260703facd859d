import type { File, Node, ObjectExpression } from '@babel/types';
import { isPlainObject } from '../values';
import { SourceError, unwrap } from './parse-source';

export const NOT_LITERAL = Symbol('not a literal');

export function propertyName(property: Node): string | undefined {
  if ((property.type !== 'ObjectProperty' && property.type !== 'ObjectMethod') || property.computed) return undefined;
  const { key } = property;
  return key.type === 'Identifier' ? key.name : key.type === 'StringLiteral' ? key.value : undefined;
}

/** The value of an expression that is plain data all the way down. */
export function literalValue(wrapped: Node): unknown {
  const node = unwrap(wrapped);
  const all = (values: unknown[], result: () => unknown) => (values.includes(NOT_LITERAL) ? NOT_LITERAL : result());
  switch (node.type) {
    case 'StringLiteral':
    case 'NumericLiteral':
    case 'BooleanLiteral':
      return node.value;
    case 'NullLiteral':
      return null;
    case 'TemplateLiteral':
      return node.expressions.length === 0 ? node.quasis[0]!.value.cooked : NOT_LITERAL;
    case 'UnaryExpression':
      return node.operator === '-' && node.argument.type === 'NumericLiteral' ? -node.argument.value : NOT_LITERAL;
    case 'ArrayExpression': {
      const values = node.elements.map((element) => (element ? literalValue(element) : NOT_LITERAL));
      return all(values, () => values);
    }
    case 'ObjectExpression': {
      const values = node.properties.map((property) =>
        property.type === 'ObjectProperty' && propertyName(property) !== undefined
          ? literalValue(property.value)
          : NOT_LITERAL,
      );
      return all(values, () =>
        Object.fromEntries(node.properties.map((property, at) => [propertyName(property), values[at]])),
      );
    }
    default:
      return NOT_LITERAL;
  }
}

/** The object in `export default defineSomething({...})`, also when it goes through a constant. */
export function definitionIn({ program }: File): ObjectExpression {
  const constants = program.body.flatMap((statement) =>
    statement.type === 'VariableDeclaration' ? statement.declarations : [],
  );
  let node: Node | null | undefined = program.body.find(
    (statement) => statement.type === 'ExportDefaultDeclaration',
  )?.declaration;
  for (let steps = 0; node && steps < 10; steps++) {
    const current: Node = unwrap(node);
    if (current.type === 'ObjectExpression') return current;
    if (current.type === 'CallExpression') node = current.arguments[0];
    else
      node = constants.find(
        ({ id }) => id.type === 'Identifier' && current.type === 'Identifier' && id.name === current.name,
      )?.init;
  }
  throw new SourceError('The file needs a default export such as: export default defineTask({ ... })');
}

const LINE_WIDTH = 100;

export function quote(text: string): string {
  const escaped = JSON.stringify(text)
    .slice(1, -1)
    .replace(/\\.|['\u2028\u2029]/g, (found) =>
      found === '\\"'
        ? '"'
        : found === "'"
          ? "\\'"
          : found.length === 2
            ? found
            : `\\u${found.charCodeAt(0).toString(16)}`,
    );
  return `'${escaped}'`;
}

export const printName = (name: string) =>
  name === '__proto__' ? `[${quote(name)}]` : /^[A-Za-z_$][\w$]*$/.test(name) ? name : quote(name);

/** JSON data as source, with `\n` line ends: on one line if it is short and shallow, else an entry a line. */
export function printLiteral(value: unknown, indent: string): string {
  if (typeof value === 'string') return quote(value);
  if (typeof value !== 'object' || value === null) return String(value);
  const inner = `${indent}  `;
  const present = Object.entries(value).filter(([, entry]) => entry !== undefined);
  const entries = present.map(
    ([name, entry]) => (Array.isArray(value) ? '' : `${printName(name)}: `) + printLiteral(entry, inner),
  );
  const [open, close, gap] = Array.isArray(value) ? ['[', ']', ''] : ['{', '}', entries.length > 0 ? ' ' : ''];
  const inline = `${open}${gap}${entries.join(', ')}${gap}${close}`;
  const isTable = present.length > 0 && present.every(([, entry]) => isPlainObject(entry));
  if (!isTable && indent.length + inline.length <= LINE_WIDTH && !inline.includes('\n')) return inline;
  return `${open}\n${entries.map((entry) => `${inner}${entry},\n`).join('')}${indent}${close}`;
}
