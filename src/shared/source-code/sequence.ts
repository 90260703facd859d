import { indentAt, lineEndOf, lineStartOf, withOwnLines, type Span } from './parse-source';

export interface Edit extends Span {
  text: string;
}

/** Things in a row between two brackets: statements, entries with commas, or the children of a JSX element. */
export interface Sequence<Item extends { span: Span } = { span: Span }> {
  kind: 'statements' | 'entries' | 'markup';
  /** Between the brackets. */
  inner: Span;
  items: Item[];
  /** The brackets that are not there yet, as in `if (x) return` or `<br />`. With no items, they replace `inner`. */
  missing?: { open: string; close: string };
  isFile?: boolean;
}

export function applyEdits(text: string, edits: Edit[]): string {
  let [result, from] = ['', 0];
  for (const edit of edits.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    result += text.slice(from, edit.start) + edit.text;
    from = Math.max(from, edit.end);
  }
  return result + text.slice(from);
}

/** The position of the first character from there on that is neither space nor comment. */
export function nextToken(text: string, from: number): number {
  const gap = /(?:\s+|\/\/[^\r\n]*|\/\*[^]*?\*\/)*/y;
  gap.lastIndex = from;
  return from + gap.exec(text)![0].length;
}

/** Where the space that ends at a position begins. */
export function spaceBefore(text: string, position: number, floor = 0): number {
  while (position > floor && /\s/.test(text[position - 1]!)) position--;
  return position;
}

export const textAt = (text: string, { start, end }: Span) => text.slice(start, end);
const insertAt = (position: number, text: string): Edit => ({ start: position, end: position, text });
const startsLine = (text: string, position: number) => text.slice(lineStartOf(text, position), position).trim() === '';

/** Shifts all lines but the first. A template literal is left alone, since space inside it is part of its value. */
export function reindent(code: string, from: string, to: string): string {
  if (code.includes('`')) return code;
  return code
    .split('\n')
    .map((line, at) => (at > 0 && line.trim() !== '' && line.startsWith(from) ? to + line.slice(from.length) : line))
    .join('\n');
}

/** `codeIndent` is the indent of the place that the code comes from. */
export function insertion(text: string, sequence: Sequence, at: number, code: string, codeIndent = ''): Edit[] {
  const { kind, inner, items, missing } = sequence;
  const eol = lineEndOf(text);
  const placed = (indent: string) => reindent(code, codeIndent, indent);
  const outer = indentAt(text, inner.start);
  const deeper = outer + (/^[ \t]+(?=[^\s*])/m.exec(text)?.[0] ?? '  ');
  const asBlock = `${eol}${deeper}${placed(deeper)}`;
  const contentEnd = spaceBefore(text, inner.end, inner.start);

  if (missing) {
    const [only] = items;
    const close = `${eol}${outer}${missing.close}`;
    if (!only) return [{ ...inner, text: missing.open + asBlock + close }];
    return [
      { start: inner.start, end: only.span.start, text: `${missing.open}${at === 0 ? asBlock : ''}${eol}${deeper}` },
      insertAt(inner.end, (at === 0 ? '' : asBlock) + close),
    ];
  }
  if (items.length === 0) {
    if (sequence.isFile) return [insertAt(inner.end, `${contentEnd > 1 ? eol : ''}${placed('')}${eol}`)];
    return [{ start: contentEnd, end: inner.end, text: `${asBlock}${eol}${outer}` }];
  }

  const { span } = items[Math.min(at, items.length - 1)]!;
  const indent = indentAt(text, span.start);
  const breaks = kind === 'statements' || startsLine(text, span.start);
  const gap = breaks ? eol + indent : kind === 'entries' ? ' ' : '';
  if (at < items.length) return [insertAt(span.start, `${placed(indent)}${kind === 'entries' ? ',' : ''}${gap}`)];
  if (kind !== 'entries') return [insertAt(span.end, gap + placed(indent))];
  const lastGap = text.slice(span.end, contentEnd).includes('//') ? eol + indent : gap;
  return text[nextToken(text, span.end)] === ','
    ? [insertAt(contentEnd, `${lastGap}${placed(indent)},`)]
    : [insertAt(span.end, ','), insertAt(contentEnd, lastGap + placed(indent))];
}

export function removal(text: string, { kind, items, missing }: Sequence, at: number): Edit[] {
  const { span } = items[at]!;
  if (missing) return [{ ...span, text: '{}' }];
  const cut = (range: Span): Edit => ({ ...range, text: '' });
  const after = nextToken(text, span.end);
  const hasComma = kind === 'entries' && text[after] === ',';
  const own = { start: span.start, end: hasComma ? after + 1 : span.end };
  const lines = withOwnLines(text, own);
  const previous = items[at - 1];

  if (kind === 'entries' && !hasComma && previous) {
    const comma = nextToken(text, previous.span.end);
    const inline = { start: startsLine(text, own.start) ? own.start : spaceBefore(text, own.start), end: own.end };
    return [cut({ start: comma, end: comma + 1 }), cut(lines === own ? inline : lines)];
  }
  if (lines === own) return [cut(hasComma && text[own.end] === ' ' ? { ...own, end: own.end + 1 } : own)];
  // Of the empty lines above and below, one is enough.
  const emptyBelow = /^\r?\n/.exec(text.slice(lines.end, lines.end + 2))?.[0] ?? '';
  const emptyAbove = !previous || /\n\r?\n$/.test(text.slice(Math.max(0, lines.start - 3), lines.start));
  return [cut({ ...lines, end: lines.end + (emptyAbove ? emptyBelow.length : 0) })];
}

/** The items trade places and all that lies between them stays, so moving back restores every byte. */
export function reordering(text: string, { items }: Sequence, from: number, to: number): Edit[] {
  const order = items.toSpliced(from, 1).toSpliced(to, 0, items[from]!);
  return items.flatMap((item, at) => (order[at] === item ? [] : { ...item.span, text: textAt(text, order[at]!.span) }));
}
