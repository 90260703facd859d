import { parse, type ParserPlugin } from '@babel/parser';
import type { File, Node } from '@babel/types';
import { AppError, messageOf } from '../api/errors';

export interface Span {
  start: number;
  end: number;
}

export const spanOf = (node: { start?: number | null; end?: number | null }): Span => ({
  start: node.start!,
  end: node.end!,
});

/** A fault at a place in a source file. */
export class SourceError extends AppError {
  constructor(
    readonly reason: string,
    readonly line?: number,
    readonly column?: number,
  ) {
    super(400, 'bad_source', line ? `Line ${line}: ${reason}` : reason);
  }
}

/** Parses JavaScript or TypeScript, by the ending of its path. */
export function parseSource(text: string, path: string): File {
  const typed: ParserPlugin[] = /\.[cm]?tsx?$/i.test(path) ? [['typescript', { dts: /\.d\.ts$/i.test(path) }]] : [];
  const plugins: ParserPlugin[] = [...typed, ...(/\.[cm]?ts$/i.test(path) ? [] : ['jsx' as const]), 'decorators'];
  try {
    return parse(text, {
      sourceType: 'module',
      plugins,
      attachComment: false,
      createParenthesizedExpressions: true,
      allowReturnOutsideFunction: true,
      allowUndeclaredExports: true,
    });
  } catch (error) {
    const { loc } = error as { loc?: { line: number; column: number } };
    throw new SourceError(messageOf(error).replace(/ \(\d+:\d+\)$/, ''), loc?.line, loc && loc.column + 1);
  }
}

/** Looks through parentheses and type assertions. */
export function unwrap(node: Node): Node {
  const wraps =
    node.type === 'ParenthesizedExpression' || node.type === 'TSAsExpression' || node.type === 'TSSatisfiesExpression';
  return wraps ? unwrap(node.expression) : node;
}

export const splice = (text: string, { start, end }: Span, replacement: string) =>
  text.slice(0, start) + replacement + text.slice(end);

export const lineEndOf = (text: string) => (text.includes('\r\n') ? '\r\n' : '\n');

export const lineStartOf = (text: string, position: number) =>
  position === 0 ? 0 : text.lastIndexOf('\n', position - 1) + 1;

export const indentAt = (text: string, position: number) =>
  /^[ \t]*/.exec(text.slice(lineStartOf(text, position), position))![0];

/** Widens a span to whole lines if nothing else is on them, so that removing it leaves no empty line. */
export function withOwnLines(text: string, span: Span): Span {
  const start = lineStartOf(text, span.start);
  const rest = /^[ \t]*\r?\n/.exec(text.slice(span.end, span.end + 200));
  return rest && /^[ \t]*$/.test(text.slice(start, span.start)) ? { start, end: span.end + rest[0].length } : span;
}
