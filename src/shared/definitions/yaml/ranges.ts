import { COLLECTION_STYLE, EVENT_ID, SCALAR_STYLE, type Node, type SequenceNode } from 'js-yaml';
import { childrenOf, type YamlFile } from './reading';

/** Where each node of a file starts and ends in its text. */
export class Ranges {
  protected readonly newline: string;
  /** Always ends in a newline. */
  protected readonly text: string;

  constructor(protected readonly file: YamlFile) {
    this.newline = file.text.includes('\r\n') ? '\r\n' : '\n';
    // A lone CR ends a line too. Swapping it keeps every offset.
    const text = file.text.replace(/\r(?!\n)/g, '\n');
    this.text = text.endsWith('\n') ? text : text + this.newline;
  }

  /** The node as if it stood alone at the left edge, with its comments. */
  textOf(node: Node): string {
    const start = this.startOf(node);
    const lines = this.text.slice(start, this.lineEnd(this.endOf(node))).replaceAll('\r', '');
    return lines.replace(new RegExp(`\\n {0,${this.columnAt(start)}}`, 'g'), '\n');
  }

  /** Both count from 0. */
  positionOf(node: Node): { line: number; column: number } {
    const start = this.startOf(node);
    return { line: this.text.slice(0, start).split('\n').length - 1, column: this.columnAt(start) };
  }

  /** Where each item of a block list starts. The parser says so only of the first. */
  protected dashesOf(node: SequenceNode): number[] {
    const dashes = [(this.file.events.get(node) as { start: number }).start];
    const nextDash = /^ *-/gm;
    for (const item of node.items.slice(0, -1)) {
      nextDash.lastIndex = Math.max(dashes.at(-1)! + 1, this.endOf(item));
      nextDash.test(this.text);
      dashes.push(nextDash.lastIndex - 1);
    }
    return dashes;
  }

  protected lineEnd = (offset: number) =>
    this.nextLine(offset) - (this.text[this.nextLine(offset) - 2] === '\r' ? 2 : 1);

  protected lineStart(offset: number): number {
    return this.text.lastIndexOf('\n', offset - 1) + 1 || (this.text.startsWith('\uFEFF') ? 1 : 0);
  }

  protected columnAt = (offset: number) => offset - this.lineStart(offset);
  protected nextLine = (offset: number) => this.text.indexOf('\n', offset) + 1 || this.text.length;

  /** With its anchor and tag. */
  protected startOf(node: Node): number {
    const event = this.file.events.get(node)!;
    if (!('anchorStart' in event)) return 0;
    const starts = [event.anchorStart - 1, 'tagStart' in event ? event.tagStart : -1];
    if ('start' in event) starts.push(event.start);
    if (event.type === EVENT_ID.SCALAR) starts.push(event.valueStart - (isQuoted(event.style) ? 1 : 0));
    return Math.min(...starts.filter((start) => start >= 0));
  }

  protected pairEnd(key: Node, value: Node): number {
    return Math.max(this.text.indexOf(':', this.endOf(key)) + 1, this.endOf(value));
  }

  /** Just past its last character; negative for a value that is not written at all. */
  protected endOf(node: Node): number {
    const event = this.file.events.get(node)!;
    if (event.type === EVENT_ID.ALIAS) return event.anchorEnd;
    if (event.type === EVENT_ID.SCALAR) {
      let end = event.valueEnd + (isQuoted(event.style) ? 1 : 0);
      while (end > 0 && /\s/.test(this.text[end - 1]!)) end--;
      return Math.max(end, event.anchorEnd, event.tagEnd);
    }
    if (!('start' in event)) return -1;
    if (node.kind === 'sequence' && event.style === COLLECTION_STYLE.BLOCK) {
      const end = this.endOf(node.items.at(-1)!);
      return end >= 0 ? end : this.dashesOf(node).at(-1)! + 1;
    }
    const lastEnds = childrenOf(node)
      .slice(-2)
      .map((child) => this.endOf(child));
    const inside = Math.max(event.start + 1, ...lastEnds);
    if (event.style === COLLECTION_STYLE.BLOCK || !'[{'.includes(this.text[event.start]!)) return inside;
    const closing = /(?:[\s,:]|#[^\n]*\n)*[\]}]/y;
    closing.lastIndex = inside;
    return closing.test(this.text) ? closing.lastIndex : inside;
  }
}

const isQuoted = (style: number) => style === SCALAR_STYLE.SINGLE_QUOTED || style === SCALAR_STYLE.DOUBLE_QUOTED;
