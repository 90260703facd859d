import { parseExpression } from '@babel/parser';
import type { Node } from '@babel/types';
import { spanOf, type Span } from './parse-source';
import type { Sequence } from './sequence';

export const JSON_TYPES = ['string', 'number', 'boolean', 'null', 'object', 'array'] as const;
export type JsonType = (typeof JSON_TYPES)[number];

export interface JsonNode {
  /** The key and the value together. */
  span: Span;
  key?: Span;
  value: Span;
  type: JsonType;
  children?: Sequence<JsonNode>;
}

const TYPE_BY_NODE: Partial<Record<Node['type'], JsonType>> = {
  StringLiteral: 'string',
  BooleanLiteral: 'boolean',
  NullLiteral: 'null',
  ObjectExpression: 'object',
  ArrayExpression: 'array',
};

function outline(node: Node): JsonNode {
  if (node.type === 'ObjectProperty') return { ...outline(node.value), span: spanOf(node), key: spanOf(node.key) };
  const span = spanOf(node);
  const held = node.type === 'ObjectExpression' ? node.properties : node.type === 'ArrayExpression' && node.elements;
  const inner = { start: span.start + 1, end: span.end - 1 };
  return {
    span,
    value: span,
    type: TYPE_BY_NODE[node.type] ?? 'number',
    children: held ? { kind: 'entries', inner, items: held.map((each) => outline(each!)) } : undefined,
  };
}

/** Where each value of a JSON text lies. Editing by place keeps the layout, and numbers that a double cannot hold. */
export function outlineJson(text: string): JsonNode {
  JSON.parse(text.replace(/^\ufeff/, ''));
  return outline(parseExpression(text));
}
