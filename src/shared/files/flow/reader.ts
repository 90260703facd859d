import type { Comment, Node } from '@babel/types';
import { spanOf, type Span } from '../../source-code/parse-source';
import { nextToken, spaceBefore, textAt } from '../../source-code/sequence';
import type { FlowField, FlowList, FlowNode, NodeKind, Parts } from './flow';

/** What the readers of statements, expressions and JSX share. They nest, so each reaches the others through here. */
export interface Reader {
  text: string;
  /** In order of place. */
  comments: Comment[];
  isAsync: boolean;
  body(reader: Reader, label: string, statement: Node): FlowList;
  expression(reader: Reader, label: string, expression: Node): Parts;
}

export const fieldsOnly = (...fields: FlowField[]): Parts => ({ fields, lists: [] });
export const listsOnly = (...lists: FlowList[]): Parts => ({ fields: [], lists });

export const codeField = ({ text }: Reader, label: string, span: Span): FlowField => ({
  label,
  span,
  spelling: 'code',
  value: textAt(text, span),
});

export const insideOf = (node: Node): Span => ({ start: node.start! + 1, end: node.end! - 1 });

function trimmed(text: string, span: Span): Span {
  const end = spaceBefore(text, span.end, span.start);
  return { start: end - text.slice(span.start, end).trimStart().length, end };
}

/** Between the parentheses that open at or after `from`, given the last thing inside them. */
export function inParentheses(text: string, from: number, last?: Node | null): Span {
  const seek = (position: number, wanted: string) => {
    for (position = nextToken(text, position); text[position] !== wanted && position < text.length;)
      position = nextToken(text, position + 1);
    return position;
  };
  const start = seek(from, '(') + 1;
  const span = { start, end: seek(last?.end ?? start, ')') };
  // The line break after a comment is what ends it.
  return textAt(text, span).includes('//') ? span : trimmed(text, span);
}

export const flowNode = (source: Node, kind: NodeKind, title: string, parts: Parts): FlowNode => ({
  kind,
  title,
  span: spanOf(source),
  line: source.loc!.start.line,
  ...parts,
});

function commentsWithin({ comments }: Reader, { start, end }: Span): Comment[] {
  let [low, high] = [0, comments.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (comments[middle]!.start! < start) low = middle + 1;
    else high = middle;
  }
  while (high < comments.length && comments[high]!.start! < end) high++;
  return comments.slice(low, high);
}

const lineBreaks = (text: string, start: number, end: number) => text.slice(start, end).split('\n').length - 1;
const wordsOf = (comment: Comment) => comment.value.replace(/^\s*\*+/gm, '').trim();

/**
 * Gives each node the comments right above it, so that they move and go with it. Among statements, a node also owns
 * the comment that ends its line, and a comment that stands alone becomes a node.
 */
export function withComments(reader: Reader, inner: Span, nodes: FlowNode[], areStatements: boolean): FlowNode[] {
  const { text } = reader;
  const result: FlowNode[] = [];
  const gaps = [...nodes, undefined].map((next, at) => ({
    start: nodes[at - 1]?.span.end ?? inner.start,
    end: next?.span.start ?? inner.end,
  }));
  const adopt = (node: FlowNode, comment: Comment, isAbove: boolean) => {
    node.span = isAbove ? { ...node.span, start: comment.start! } : { ...node.span, end: comment.end! };
    node.note = (isAbove ? [wordsOf(comment), node.note] : [node.note, wordsOf(comment)]).filter(Boolean).join('\n');
  };

  for (const [at, gap] of gaps.entries()) {
    const [previous, next] = [nodes[at - 1], nodes[at]];
    const loose = commentsWithin(reader, gap);
    while (previous && loose[0] && lineBreaks(text, gap.start, loose[0].start!) === 0) {
      const comment = loose.shift()!;
      if (areStatements) adopt(previous, comment, false);
    }
    while (next && loose.length > 0 && /^[^\S\n]*\n?[^\S\n]*$/.test(text.slice(loose.at(-1)!.end, next.span.start)))
      adopt(next, loose.pop()!, true);
    if (areStatements && loose[0]) {
      const span = { start: loose[0].start!, end: loose.at(-1)!.end! };
      const parts = fieldsOnly(codeField(reader, 'Comment', span));
      result.push({ kind: 'comment', title: 'Comment', span, line: loose[0].loc!.start.line, ...parts });
    }
    if (next) result.push(next);
  }
  return result;
}
