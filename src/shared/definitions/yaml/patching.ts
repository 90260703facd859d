import { COLLECTION_STYLE, type MappingNode, type Node, type SequenceNode } from 'js-yaml';
import { Ranges } from './ranges';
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
    /** What goes before the item with that index. */
    readonly inserted = new Map<number, unknown[]>(),
  ) {}
}

/** Takes the place of what is there, with its tags. As an item of a block list it also keeps its `text`. */
export class Written {
  constructor(
    readonly node: Node,
    readonly text?: string,
  ) {}
}

/** Moves what is there down: under each key in turn, where 0 makes a list of one. */
export class Nest {
  constructor(readonly keys: (string | 0)[]) {}
}

const nodeOf = (value: unknown) => (value instanceof Written ? value.node : toNode(value));
const nested = (node: Node, { keys }: Nest) =>
  keys.reduceRight<Node>(
    (value, key) => (key === 0 ? listOf([value]) : mappingOf([{ key: toNode(key), value }])),
    node,
  );

const isMerge = (patch: unknown): patch is Record<string, unknown> =>
  isRecord(patch) && ![Replace, ListPatch, Written, Nest].some((kind) => patch instanceof kind);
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
    const kept = before.flatMap((item, at) => [
      ...(list.inserted.get(at) ?? []).map(nodeOf),
      ...(list.edits.get(at) === REMOVE ? [] : [patched(item, list.edits.get(at))]),
    ]);
    return listOf([...kept, ...list.added.map(nodeOf)]);
  }
  if (patch instanceof Nest) return nested(node!, patch);
  if (!isMerge(patch)) return nodeOf(patch instanceof Replace ? patch.value : patch);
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
  if (!isBlock(file.root) || file.root.items.length === 0) {
    const comments = /^(?:\s|#.*(?!.))*$/.test(file.text) && file.text.trim() ? `${file.text.trimEnd()}\n` : '';
    return comments + writeNode(patched(expanded(file, file.root), patch));
  }
  const editor = new TextEditor(file);
  editor.visitMapping(file.root, patch);
  return editor.result();
}

/** For an included file that is a list or a scalar. */
export function patchFragment(file: YamlFile, patch: unknown): string {
  const editor = new TextEditor(file);
  return editor.visit(file.fragment!, patch)
    ? editor.result()
    : writeNode(patched(expanded(file, file.fragment!), patch));
}

class TextEditor extends Ranges {
  private readonly splices: { from: number; to: number; text: string }[] = [];
  private readonly changed = new Set<Node>();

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

  private visitSequence(node: SequenceNode, { edits, added, inserted }: ListPatch): void {
    const dashes = this.dashesOf(node);
    const endOfItem = (index: number) => Math.max(dashes[index]! + 1, this.endOf(node.items[index]!));
    for (const [index, item] of node.items.entries()) {
      const [change, dash] = [edits.get(index), dashes[index]!];
      const atDash = (text: string) => indented(text, this.columnAt(dash)).trimStart();
      if (inserted.has(index)) {
        const text = atDash(writeNode(listOf(inserted.get(index)!.map(nodeOf)))) + ' '.repeat(this.columnAt(dash));
        this.splices.push({ from: dash, to: dash, text });
      }
      if (change instanceof Written && change.text !== undefined) {
        const text = atDash(`- ${indented(change.text, 2).trimStart()}`);
        this.splices.push({ from: dash, to: this.lineEnd(endOfItem(index)), text });
        this.markChanged(item);
      } else if (change === REMOVE) {
        this.remove(dashes[index]!, endOfItem(index), dashes[index + 1]);
        this.markChanged(item);
      } else if (!this.visit(item, change)) {
        this.rewrite(dashes[index]!, endOfItem(index), listOf([patched(expanded(this.file, item), change)]));
      }
    }
    if (added.length > 0) this.append(node, this.columnAt(dashes[0]!), listOf(added.map(nodeOf)));
  }

  /** Takes out whole lines, unless the first also holds the dash of an outer list: then the next sibling moves up. */
  private remove(from: number, to: number, nextSibling?: number): void {
    const line = this.lineStart(from);
    if (this.text.slice(line, from).trim() === '') this.splices.push({ from: line, to: this.nextLine(to), text: '' });
    else this.splices.push({ from, to: nextSibling ?? to, text: '' });
  }

  /** Edits inside the node where it can. False means that the caller must write the whole node anew. */
  visit(node: Node, patch: unknown): boolean {
    const list = asListPatch(patch);
    if (patch !== undefined) this.changed.add(node);
    if (patch instanceof Nest && isBlock(node) && !node.anchor && !this.hasStaleAlias(node)) {
      this.nest(node, patch);
    } else if (node.kind === 'mapping' && isBlock(node) && (patch === undefined || isMerge(patch))) {
      this.visitMapping(node, patch ?? {});
    } else if (node.kind === 'sequence' && isBlock(node) && (patch === undefined || list)) {
      this.visitSequence(node, list ?? new ListPatch());
    } else if (patch !== undefined || this.hasStaleAlias(node)) {
      this.markChanged(node);
      return false;
    }
    return true;
  }

  /** Indents its lines, so that their comments stay. */
  private nest(node: Node, { keys }: Nest): void {
    const from = this.startOf(node);
    const under = (text: string, key: string | 0) =>
      key === 0 ? `- ${indented(text, 2).trimStart()}` : `${key}:\n${indented(text, 2)}`;
    // A list may stand in the column of its key, which a mapping may not.
    const shift = node.kind === 'sequence' && keys[0] !== 0 ? 2 : 0;
    const text = indented(keys.reduceRight(under, this.textOf(node)), this.columnAt(from) + shift);
    this.splices.push({ from, to: this.lineEnd(this.endOf(node)), text: text.slice(this.columnAt(from)) });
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
}

const indented = (text: string, column: number) => text.replace(/^(?=.)/gm, ' '.repeat(column));
