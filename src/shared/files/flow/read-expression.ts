import type {
  CallExpression,
  Function as FunctionNode,
  Node,
  ObjectExpression,
  OptionalCallExpression,
} from '@babel/types';
import { spanOf, unwrap } from '../../source-code/parse-source';
import { nextToken, textAt } from '../../source-code/sequence';
import { joinParts, type FlowList, type FlowNode, type NodeKind, type Parts, type Subject } from './flow';
import { elementNode } from './read-markup';
import {
  codeField,
  fieldsOnly,
  flowNode,
  inParentheses,
  insideOf,
  listsOnly,
  withComments,
  type Reader,
} from './reader';

type Call = CallExpression | OptionalCallExpression;

export const isFunction = (node: Node) => node.type === 'ArrowFunctionExpression' || node.type === 'FunctionExpression';
const isMarkup = (node: Node) => node.type === 'JSXElement' || node.type === 'JSXFragment';

/** Looks through what does not change what an expression is about. */
export function essenceOf(wrapped: Node): Node {
  const node = unwrap(wrapped);
  const waits = node.type === 'AwaitExpression' || (node.type === 'UnaryExpression' && node.operator === 'void');
  return waits ? essenceOf(node.argument) : node;
}

export const asCall = (node: Node): Call | undefined =>
  node.type === 'CallExpression' || node.type === 'OptionalCallExpression' ? node : undefined;

/** Whether it is better drawn as nodes than as one line of code. */
function hasStructure(wrapped: Node): boolean {
  const node = essenceOf(wrapped);
  switch (node.type) {
    case 'ArrowFunctionExpression':
      return node.body.type === 'BlockStatement' || hasStructure(node.body);
    case 'ObjectExpression':
      return node.loc!.start.line !== node.loc!.end.line || node.properties.some(hasStructure);
    case 'ObjectProperty':
      return hasStructure(node.value);
    case 'LogicalExpression':
      return node.operator === '&&' && isMarkup(unwrap(node.right));
    case 'ConditionalExpression':
      return [node.consequent, node.alternate].some((branch) => isMarkup(unwrap(branch)));
    default:
      return (
        isFunction(node) ||
        isMarkup(node) ||
        node.type === 'ObjectMethod' ||
        !!asCall(node)?.arguments.some(hasStructure)
      );
  }
}

/** `head` is the last thing before the parameters, if there is one: the name or the key. */
export function functionParts(outer: Reader, node: FunctionNode, head?: Node | null): Parts {
  const reader = { ...outer, isAsync: node.async === true };
  const [first] = node.params;
  const from = (node.typeParameters ?? head)?.end ?? node.start!;
  const isBare =
    node.params.length === 1 && reader.text.startsWith('=>', nextToken(reader.text, first!.end!)) && !node.returnType;
  const parameters = isBare
    ? { ...codeField(reader, 'Parameters', spanOf(first!)), around: ['(', ')'] as [string, string] }
    : codeField(reader, 'Parameters', inParentheses(reader.text, from, node.params.at(-1)));
  const body =
    node.body.type === 'BlockStatement'
      ? listsOnly(reader.body(reader, 'Does', node.body))
      : expressionParts(reader, 'Gives', node.body);
  return joinParts(fieldsOnly(parameters), body);
}

function propertyNode(reader: Reader, property: ObjectExpression['properties'][number]): FlowNode {
  if (property.type === 'SpreadElement' || (property.type === 'ObjectProperty' && property.shorthand))
    return flowNode(property, 'code', 'Code', fieldsOnly(codeField(reader, 'Code', spanOf(property))));
  const name = fieldsOnly(codeField(reader, 'Name', spanOf(property.key)));
  if (property.type === 'ObjectMethod')
    return flowNode(property, 'function', 'Function', joinParts(name, functionParts(reader, property, property.key)));
  const parts = joinParts(name, expressionParts(reader, 'Value', property.value));
  return isFunction(property.value)
    ? flowNode(property, 'function', 'Function', parts)
    : flowNode(property, 'value', 'Property', parts);
}

function propertyList(reader: Reader, label: string, object: ObjectExpression): FlowList {
  const inner = insideOf(object);
  const nodes = object.properties.map((property) => propertyNode(reader, property));
  const items = withComments(reader, inner, nodes, false);
  return { label, kind: 'entries', holds: 'properties', isAsync: reader.isAsync, inner, items };
}

function callParts(reader: Reader, call: Call): Parts {
  const callee = fieldsOnly(codeField(reader, 'Function', spanOf(call.callee)));
  if (call.arguments.some(hasStructure)) {
    const labelOf = (at: number) => (call.arguments.length === 1 ? 'With' : `Argument ${at + 1}`);
    return joinParts(callee, ...call.arguments.map((argument, at) => expressionParts(reader, labelOf(at), argument)));
  }
  const from = (call.typeArguments ?? call.typeParameters ?? call.callee).end!;
  const span = inParentheses(reader.text, from, call.arguments.at(-1));
  return joinParts(callee, fieldsOnly(codeField(reader, 'Arguments', span)));
}

export function expressionParts(reader: Reader, label: string, expression: Node): Parts {
  const span = spanOf(expression);
  if (expression.type === 'StringLiteral')
    return fieldsOnly({ label, span, spelling: 'string', value: expression.value });
  const node = essenceOf(expression);
  if (isFunction(node) && (node === expression || hasStructure(node)))
    return functionParts(reader, node, 'id' in node ? node.id : undefined);
  if (!hasStructure(node)) return fieldsOnly(codeField(reader, label, span));
  if (node.type === 'ObjectExpression') return listsOnly(propertyList(reader, label, node));
  if (isMarkup(node)) {
    const items = [elementNode(reader, node)];
    return listsOnly({ label, kind: 'markup', holds: 'expression', isAsync: reader.isAsync, inner: span, items });
  }
  const test = (condition: Node) => fieldsOnly(codeField(reader, 'If', spanOf(condition)));
  if (node.type === 'LogicalExpression') return joinParts(test(node.left), expressionParts(reader, 'Then', node.right));
  if (node.type === 'ConditionalExpression') {
    const branches = [
      expressionParts(reader, 'Then', node.consequent),
      expressionParts(reader, 'Else', node.alternate),
    ];
    return joinParts(test(node.test), ...branches);
  }
  return callParts(reader, asCall(node)!);
}

interface KnownCall {
  kind: NodeKind;
  title: string;
  arguments: [label: string, subject?: Subject][];
}

const KNOWN_CALLS = new Map<string, KnownCall>([
  [
    'devices.onMessage',
    {
      kind: 'deviceMessage',
      title: 'On device message',
      arguments: [['Device', 'device'], ['Topic', 'endpoint'], ['Handler']],
    },
  ],
  [
    'devices.send',
    {
      kind: 'sendAction',
      title: 'Send action',
      arguments: [['Device', 'device'], ['Subsystem', 'subsystem'], ['Action', 'action'], ['Value']],
    },
  ],
]);

/** A call as a node of its own. Those of the `wirebench` module get named fields. */
export function describeCall(reader: Reader, call: Call): { kind: NodeKind; title: string; parts: Parts } {
  const about = (parts: Parts, subject?: Subject): Parts => ({
    ...parts,
    fields: parts.fields.map((field) => ({ ...field, subject })),
  });
  const { callee, arguments: given } = call;
  const known = KNOWN_CALLS.get(textAt(reader.text, spanOf(callee)));
  if (known && given.length >= 3 && given.length <= known.arguments.length) {
    const parts = given.map((argument, at) => {
      const [label, subject] = known.arguments[at]!;
      return about(expressionParts(reader, label, argument), subject);
    });
    const end = given.at(-1)!.end!;
    if (given.length < known.arguments.length)
      parts.push(fieldsOnly({ ...codeField(reader, 'Value', { start: end, end }), around: [', ', ''] }));
    return { kind: known.kind, title: known.title, parts: joinParts(...parts) };
  }

  const creates = /^collections(\.[\w$]+|\[.+\])\.create$/.test(textAt(reader.text, spanOf(callee)));
  if (
    creates &&
    given.length === 1 &&
    callee.type === 'MemberExpression' &&
    callee.object.type === 'MemberExpression'
  ) {
    const [record] = given;
    const name = about(expressionParts(reader, 'Object', callee.object.property), 'object');
    const fields =
      record!.type === 'ObjectExpression'
        ? listsOnly(propertyList(reader, 'Fields', record))
        : expressionParts(reader, 'Fields', record!);
    return { kind: 'createRecord', title: 'Create record', parts: joinParts(name, fields) };
  }
  return { kind: 'call', title: 'Call', parts: callParts(reader, call) };
}
