import type { Node } from '@babel/types';
import { indentAt, lineEndOf, parseSource, spanOf, type Span } from '../../source-code/parse-source';
import { spaceBefore } from '../../source-code/sequence';
import { joinParts, type FlowList, type FlowNode, type Parts } from './flow';
import { asCall, describeCall, essenceOf, expressionParts, functionParts, isFunction } from './read-expression';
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

function statementList(reader: Reader, label: string, inner: Span, statements: Node[]): FlowList {
  const nodes = statements.map((statement) => statementNode(reader, statement));
  const items = withComments(reader, inner, nodes, true);
  return { label, kind: 'statements', holds: 'statements', isAsync: reader.isAsync, inner, items };
}

function bodyList(reader: Reader, label: string, body: Node): FlowList {
  if (body.type === 'BlockStatement')
    return statementList(reader, label, insideOf(body), [...body.directives, ...body.body]);
  const inner = { start: spaceBefore(reader.text, body.start!), end: body.end! };
  return { ...statementList(reader, label, inner, [body]), missing: { open: ' {', close: '}' } };
}

/** A value that is given a name. `source` is the whole statement. */
function namedValue(reader: Reader, source: Node, title: string, name: Node, value: Node): FlowNode {
  const essence = essenceOf(value);
  const nameField = (label: string) => fieldsOnly(codeField(reader, label, spanOf(name)));
  const call = asCall(essence);
  const described = call && describeCall(reader, call);
  if (described && described.kind !== 'call')
    return flowNode(source, described.kind, described.title, joinParts(described.parts, nameField('Keep as')));
  const isOpen = described?.parts.lists.length;
  const parts = joinParts(nameField('Name'), isOpen ? described.parts : expressionParts(reader, 'Value', value));
  return isFunction(essence)
    ? flowNode(source, 'function', 'Function', parts)
    : flowNode(source, 'variable', title, parts);
}

function statementNode(reader: Reader, source: Node, statement = source): FlowNode {
  const code = (label: string, span: Span) => fieldsOnly(codeField(reader, label, span));
  const body = (label: string, node: Node) => listsOnly(bodyList(reader, label, node));
  const loop = (title: string, ...parts: Parts[]) => flowNode(source, 'loop', title, joinParts(...parts));

  switch (statement.type) {
    case 'ExportNamedDeclaration':
    case 'ExportDefaultDeclaration': {
      const { declaration } = statement;
      if (!declaration) break;
      if (!/Declaration$|^TS(?!As|Satisfies)/.test(declaration.type))
        return flowNode(source, 'value', 'Export', expressionParts(reader, 'Value', declaration));
      const node = statementNode(reader, source, declaration);
      return node.kind === 'code' ? node : { ...node, title: `${node.title}, exported` };
    }
    case 'FunctionDeclaration': {
      const name = statement.id ? code('Name', spanOf(statement.id)) : fieldsOnly();
      return flowNode(source, 'function', 'Function', joinParts(name, functionParts(reader, statement, statement.id)));
    }
    case 'VariableDeclaration': {
      const [only, ...others] = statement.declarations;
      if (!only?.init || others.length > 0) break;
      return namedValue(reader, source, 'Variable', only.id, only.init);
    }
    case 'ExpressionStatement': {
      const expression = essenceOf(statement.expression);
      if (expression.type === 'AssignmentExpression' && expression.operator === '=')
        return namedValue(reader, source, 'Set', expression.left, expression.right);
      const call = asCall(expression);
      if (!call) break;
      const { kind, title, parts } = describeCall(reader, call);
      return flowNode(source, kind, title, parts);
    }
    case 'IfStatement': {
      const { test, consequent, alternate, end } = statement;
      // Without a semicolon, only a line break ends the statement before an `else`.
      const isEnded = consequent.type === 'BlockStatement' || reader.text[end! - 1] === ';';
      const gap = isEnded ? ' ' : lineEndOf(reader.text) + indentAt(reader.text, statement.start!);
      const otherwise: FlowList = alternate
        ? bodyList(reader, 'Else', alternate)
        : {
            ...statementList(reader, 'Else', { start: end!, end: end! }, []),
            missing: { open: `${gap}else {`, close: '}' },
          };
      return flowNode(
        source,
        'condition',
        'Condition',
        joinParts(code('If', spanOf(test)), body('Then', consequent), listsOnly(otherwise)),
      );
    }
    case 'ForOfStatement':
    case 'ForInStatement': {
      const { left, right } = statement;
      const item = left.type === 'VariableDeclaration' ? left.declarations[0]!.id : left;
      const source = code(statement.type === 'ForOfStatement' ? 'Of' : 'Key in', spanOf(right));
      return loop('Loop', code('Each', spanOf(item)), source, body('Repeats', statement.body));
    }
    case 'ForStatement': {
      const head = inParentheses(reader.text, statement.start!, statement.update ?? statement.test ?? statement.init);
      return loop('Loop', code('For', head), body('Repeats', statement.body));
    }
    case 'WhileStatement':
    case 'DoWhileStatement': {
      const title = statement.type === 'WhileStatement' ? 'Loop' : 'Loop, at least once';
      return loop(title, code('While', spanOf(statement.test)), body('Repeats', statement.body));
    }
    case 'ReturnStatement': {
      if (statement.argument)
        return flowNode(source, 'return', 'Return', expressionParts(reader, 'Value', statement.argument));
      const end = statement.start! + 'return'.length;
      const value = codeField(reader, 'Value', { start: end, end });
      return flowNode(source, 'return', 'Return', fieldsOnly({ ...value, around: [' ', ''] }));
    }
    case 'TryStatement': {
      const { block, handler, finalizer } = statement;
      const parts = [
        body('Try', block),
        handler?.param && code('Error as', spanOf(handler.param)),
        handler && body('On error', handler.body),
        finalizer && body('Finally', finalizer),
      ];
      return flowNode(source, 'attempt', 'Try', joinParts(...parts.filter((part) => !!part)));
    }
  }
  return flowNode(
    source,
    'code',
    statement.type === 'ImportDeclaration' ? 'Import' : 'Code',
    code('Code', spanOf(source)),
  );
}

/** The text as nodes. Nodes only point into the text, which stays the one truth, so opening a file cannot change it. */
export function readFlow(text: string, path: string): FlowList {
  const { program, comments } = parseSource(text, path);
  const reader: Reader = {
    text,
    comments: comments ?? [],
    isAsync: false,
    body: bodyList,
    expression: expressionParts,
  };
  const start = program.interpreter?.end ?? Number(text.startsWith('\ufeff'));
  const statements = [...program.directives, ...program.body];
  return { ...statementList(reader, 'File', { start, end: text.length }, statements), isFile: true };
}
