import type { JSXElement, JSXFragment, Node } from '@babel/types';
import { spanOf } from '../../source-code/parse-source';
import { spaceBefore, textAt } from '../../source-code/sequence';
import type { FlowList, FlowNode } from './flow';
import { codeField, fieldsOnly, flowNode, insideOf, type Reader } from './reader';

function childNodes(reader: Reader, child: Node): FlowNode[] {
  if (child.type === 'JSXElement' || child.type === 'JSXFragment') return [elementNode(reader, child)];
  if (child.type === 'JSXText') {
    // Not `trim`, which would also take a no-break space.
    const [lead, tail] = [/^[ \t\r\n]*/, /(?<![ \t\r\n])[ \t\r\n]*$/];
    const source = textAt(reader.text, spanOf(child));
    const start = child.start! + lead.exec(source)![0].length;
    if (start === child.end) return [];
    const span = { start, end: child.end! - tail.exec(source)![0].length };
    const value = child.value.replace(lead, '').replace(tail, '');
    return [
      { ...flowNode(child, 'text', 'Text', fieldsOnly({ label: 'Text', span, spelling: 'markup', value })), span },
    ];
  }
  const parts =
    child.type === 'JSXExpressionContainer' && child.expression.type !== 'JSXEmptyExpression'
      ? reader.expression(reader, 'Value', child.expression)
      : fieldsOnly(codeField(reader, 'Value', insideOf(child)));
  return [flowNode(child, 'value', 'Show', parts)];
}

export function elementNode(reader: Reader, element: JSXElement | JSXFragment): FlowNode {
  const { text, isAsync } = reader;
  const [opening, closing] =
    element.type === 'JSXElement'
      ? [element.openingElement, element.closingElement]
      : [element.openingFragment, element.closingFragment];
  const children: FlowList = {
    label: 'Children',
    kind: 'markup',
    holds: 'markup',
    isAsync,
    inner: { start: opening.end!, end: closing?.start ?? opening.end! },
    items: element.children.flatMap((child) => childNodes(reader, child)),
  };
  if (opening.type === 'JSXOpeningFragment')
    return flowNode(element, 'element', 'Group', { fields: [], lists: [children] });

  const tag = codeField(reader, 'Tag', spanOf(opening.name));
  const afterTag = (opening.typeArguments ?? opening.typeParameters ?? opening.name).end!;
  const attributes = codeField(reader, 'Attributes', {
    start: opening.attributes[0]?.start ?? afterTag,
    end: opening.attributes.at(-1)?.end ?? afterTag,
  });
  if (opening.attributes.length === 0) attributes.around = [' ', ''];
  if (closing?.type === 'JSXClosingElement') tag.twin = spanOf(closing.name);
  if (!closing) {
    children.inner = { start: spaceBefore(text, text.lastIndexOf('/', opening.end! - 1)), end: opening.end! };
    children.missing = { open: '>', close: `</${tag.value}>` };
  }
  return flowNode(element, 'element', 'Element', { fields: [tag, attributes], lists: [children] });
}
