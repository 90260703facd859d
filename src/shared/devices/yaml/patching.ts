import { COLLECTION_STYLE, EVENT_ID, SCALAR_STYLE, type MappingNode, type Node, type SequenceNode } from 'js-yaml';
import { childrenOf, expanded, isRecord, keyText, ownValue, type YamlFile } from './reading';
import { listOf, mappingOf, toNode, writeNode } from './writing';

export const REMOVE = Symbol('remove');

/** Takes the place of what is there, where a bare mapping would merge and a bare list would be appended. */
export class Replace {
  constructor(readonly value: unknown) {}
}

/** Changes to a list. A lone mapping counts as a list of one, as it does for ESPHome. */
export class ListPatch {
  constructor(
    readonly edits = new Map<number, unknown>(),
    readonly added: unknown[] = [],
  ) {}
}

const isMerge = (patch: unknown): patch is Record<string, unknown> =>
  isRecord(patch) && !(patch instanceof Replace) && !(patch instanceof ListPatch);
const asListPatch = (patch: unknown) =>
  Array.isArray(patch) ? new ListPatch(undefined, patch) : patch instanceof ListPatch ? patch : undefined;
const isBlock = (node: Node) =>
  (node.kind === 'mapping' || node.kind === 'sequence') && node.style === COLLECTION_STYLE.BLOCK && !node.tagged;

/** The patched form of an expanded node. */
function patched(node: Node | undefined, patch: unknown): Node {
  if (patch === undefined) return node!;
  const list = asListPatch(patch);
  if (list) {
    const before = node?.kind === 'sequence' ? node.items : node?.kind === 'mapping' ? [node] : [];
    const kept = before.flatMap((item, at) => (list.edits.get(at) === REMOVE ? [] : patched(item, list.edits.get(at))));
    return listOf([...kept, ...list.added.map(toNode)]);
  }
  if (!isMerge(patch)) return toNode(patch instanceof Replace ? patch.value : patch);
  const added = newKeys(node, patch).map((name) => ({ key: toNode(name), value: undefined }));
  return mappingOf(
    [...(node?.kind === 'mapping' ? node.items : []), ...added].flatMap(({ key, value }) => {
      const change = changeAt(patch, key);
      return change === REMOVE ? [] : { key, value: patched(value, change) };
    }),
  );
}

const changeAt = (patch: Record<string, unknown>, key: Node) =>
  Object.hasOwn(patch, keyText(key)) ? patch[keyText(key)] : undefined;

const newKeys = (node: Node | undefined, patch: Record<string, unknown>) =>
  Object.keys(patch).filter((name) => patch[name] !== undefined && patch[name] !== REMOVE && !ownValue(node, name));

/**
 * Changes the text of a file only where the patch says, so that comments and layout stay. An alias to anything that
 * changes is first replaced by what it stood for, so that the change does not spread. The `yaml` package would lay
 * the whole file out anew: see docs/libraries.md.
 */
export function patchYaml(file: YamlFile, patch: Record<string, unknown>): string {
  if (Object.keys(patch).length === 0) return file.text;
  if (!isBlock(file.root) || file.root.items.length === 0) return writeNode(patched(expanded(file, file.root), patch));
  const editor = new TextEditor(file);
  editor.visitMapping(file.root, patch);
  return editor.result();
}

/** For an included file that is a list or a scalar. Its comments are lost. */
export const rewriteFragment = (file: YamlFile, patch: unknown) =>
  writeNode(patched(expanded(file, file.fragment!), patch));

class TextEditor {
  private readonly splices: { from: number; to: number; text: string }[] = [];
  private readonly changed = new Set<Node>();
  private readonly newline: string;
  private readonly text: string;

  constructor(private readonly file: YamlFile) {
    this.newline = file.text.includes('\r\n') ? '\r\n' : '\n';
    // A lone CR ends a line too. Swapping it keeps every offset.
    const text = file.text.replace(/\r(?!\n)/g, '\n');
    this.text = text.endsWith('\n') ? text : text + this.newline;
  }

  result(): string {
    let done = 0;
    const pieces = this.splices.map(({ from, to, text }) => {
      const piece = this.text.slice(done, from) + text.replaceAll('\n', this.newline);
      done = to;
      return piece;
    });
    const text = pieces.join('') + this.text.slice(done);
    // The newline that editing needed goes again, unless it ends a block of text that was written here.
    const last = this.splices.at(-1);
    const endsInBlock = last && last.to >= this.file.text.length && /[|>][\d+-]*\n/.test(last.text);
    return this.text.length > this.file.text.length && !endsInBlock ? text.replace(/\r?\n$/, '') : text;
  }

  visitMapping(node: MappingNode, patch: Record<string, unknown>): void {
    const column = this.columnAt(this.startOf(node.items[0]!.key));
    for (const [index, { key, value }] of node.items.entries()) {
      const change = changeAt(patch, key);
      if (change === REMOVE) {
        const next = node.items[index + 1];
        this.remove(this.startOf(key), this.pairEnd(key, value), next && this.startOf(next.key));
        this.markChanged(value);
      } else if (!this.visit(value, change)) {
        const pair = mappingOf([{ key, value: patched(expanded(this.file, value), change) }]);
        this.rewrite(this.startOf(key), this.pairEnd(key, value), pair);
      }
    }
    for (const name of newKeys(node, patch)) {
      const inherited = node === this.file.root ? undefined : ownValue(expanded(this.file, node), name);
      this.append(node, column, mappingOf([{ key: toNode(name), value: patched(inherited, patch[name]) }]));
    }
  }

  private visitSequence(node: SequenceNode, { edits, added }: ListPatch): void {
    const dashes = this.dashesOf(node);
    const endOfItem = (index: number) => Math.max(dashes[index]! + 1, this.endOf(node.items[index]!));
    for (const [index, item] of node.items.entries()) {
      const change = edits.get(index);
      if (change === REMOVE) {
        this.remove(dashes[index]!, endOfItem(index), dashes[index + 1]);
        this.markChanged(item);
      } else if (!this.visit(item, change)) {
        this.rewrite(dashes[index]!, endOfItem(index), listOf([patched(expanded(this.file, item), change)]));
      }
    }
    if (added.length > 0) this.append(node, this.columnAt(dashes[0]!), toNode(added));
  }

  /** Where each item of a block list starts. The parser says so only of the first. */
  private dashesOf(node: SequenceNode): number[] {
    const dashes = [(this.file.events.get(node) as { start: number }).start];
    const nextDash = /^ *-/gm;
    for (const item of node.items.slice(0, -1)) {
      nextDash.lastIndex = Math.max(dashes.at(-1)! + 1, this.endOf(item));
      nextDash.test(this.text);
      dashes.push(nextDash.lastIndex - 1);
    }
    return dashes;
  }

  /** Takes out whole lines, unless the first also holds the dash of an outer list: then the next sibling moves up. */
  private remove(from: number, to: number, nextSibling?: number): void {
    const line = this.lineStart(from);
    if (this.text.slice(line, from).trim() === '') this.splices.push({ from: line, to: this.nextLine(to), text: '' });
    else this.splices.push({ from, to: nextSibling ?? to, text: '' });
  }

  /** Edits inside the node where it can. False means that the caller must write the whole node anew. */
  private visit(node: Node, patch: unknown): boolean {
    const list = asListPatch(patch);
    if (patch !== undefined) this.changed.add(node);
    if (node.kind === 'mapping' && isBlock(node) && (patch === undefined || isMerge(patch))) {
      this.visitMapping(node, patch ?? {});
    } else if (node.kind === 'sequence' && isBlock(node) && (patch === undefined || list)) {
      this.visitSequence(node, list ?? new ListPatch());
    } else if (patch !== undefined || this.hasStaleAlias(node)) {
      this.markChanged(node);
      return false;
    }
    return true;
  }

  private hasStaleAlias(node: Node): boolean {
    const target = this.file.targets.get(node);
    return target ? this.changed.has(target) : childrenOf(node).some((child) => this.hasStaleAlias(child));
  }

  private markChanged(node: Node): void {
    this.changed.add(node);
    for (const child of childrenOf(node)) this.markChanged(child);
  }

  private rewrite(from: number, to: number, node: Node): void {
    const text = indented(writeNode(node), this.columnAt(from)).trim();
    // A comment that follows must not end up inside a block of text.
    const isCommentAtRisk = text.includes('\n') && this.text.slice(to, this.nextLine(to)).trim() !== '';
    this.splices.push({ from, to, text: isCommentAtRisk ? `${text}\n` : text });
  }

  private append(parent: Node, column: number, node: Node): void {
    const at = this.nextLine(this.endOf(parent));
    const gap = parent === this.file.root ? '\n' : '';
    this.splices.push({ from: at, to: at, text: gap + indented(writeNode(node), column) });
  }

  private lineStart(offset: number): number {
    return this.text.lastIndexOf('\n', offset - 1) + 1 || (this.text.startsWith('\uFEFF') ? 1 : 0);
  }

  private columnAt = (offset: number) => offset - this.lineStart(offset);
  private nextLine = (offset: number) => this.text.indexOf('\n', offset) + 1 || this.text.length;

  /** With its anchor and tag. */
  private startOf(node: Node): number {
    const event = this.file.events.get(node)!;
    if (!('anchorStart' in event)) return 0;
    const starts = [event.anchorStart - 1, 'tagStart' in event ? event.tagStart : -1];
    if ('start' in event) starts.push(event.start);
    if (event.type === EVENT_ID.SCALAR) starts.push(event.valueStart - (isQuoted(event.style) ? 1 : 0));
    return Math.min(...starts.filter((start) => start >= 0));
  }

  private pairEnd(key: Node, value: Node): number {
    return Math.max(this.text.indexOf(':', this.endOf(key)) + 1, this.endOf(value));
  }

  /** Just past its last character; negative for a value that is not written at all. */
  private endOf(node: Node): number {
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
const indented = (text: string, column: number) => text.replace(/^(?=.)/gm, ' '.repeat(column));
