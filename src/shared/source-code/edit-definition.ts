import type { File, Node, ObjectExpression } from '@babel/types';
import type { Fields } from '../entities/entity';
import { isPlainObject, sameValue } from '../values';
import { definitionIn, literalValue, NOT_LITERAL, printLiteral, printName, propertyName } from './literals';
import {
  indentAt,
  lineEndOf,
  lineStartOf,
  parseSource,
  SourceError,
  spanOf,
  splice,
  unwrap,
  withOwnLines,
  type Span,
} from './parse-source';

const isFunction = (node: Node) =>
  node.type === 'ObjectMethod' || (node.type === 'ObjectProperty' && /Function/.test(node.value.type));

/** Applies a form's changes to a file's definition one small edit at a time, parsing again after each. */
class DefinitionEditor {
  private file: File;
  private readonly lineEnd: string;

  constructor(
    public text: string,
    private readonly path: string,
  ) {
    this.file = parseSource(text, path);
    this.lineEnd = lineEndOf(text);
  }

  change(at: string[], before: Fields, after: Fields): void {
    for (const name of new Set([...Object.keys(after), ...Object.keys(before)])) {
      const [was, now] = [before[name], after[name]];
      if (JSON.stringify(was) === JSON.stringify(now)) continue;
      const object = this.objectAt(at);
      const property = object.properties.findLast((each) => propertyName(each) === name);
      const value = property?.type === 'ObjectProperty' ? unwrap(property.value) : undefined;
      if (
        value?.type === 'ObjectExpression' &&
        isPlainObject(was) &&
        isPlainObject(now) &&
        value.properties.length > 0
      ) {
        this.change([...at, name], was, now);
        if (!sameValue(Object.keys(was), Object.keys(now)) && !('type' in now && typeof now.type === 'string'))
          this.reorder([...at, name], Object.keys(now));
        continue;
      }
      if (sameValue(was, now)) continue;
      const spread = object.properties.find((each) => each.type === 'SpreadElement');
      const handWritten = property
        ? (!value || literalValue(value) === NOT_LITERAL) && property
        : was !== undefined && spread;
      if (handWritten)
        throw new SourceError(
          `"${[...at, name].join('.')}" is set by hand-written code. Change it in the file`,
          handWritten.loc?.start.line,
        );
      if (property && now === undefined) this.remove(property);
      else if (value) this.replace(spanOf(value), printLiteral(now, indentAt(this.text, property!.start!)));
      else if (now !== undefined) this.add(object, name, now);
    }
  }

  private objectAt(at: string[]): ObjectExpression {
    return at.reduce((object, name) => {
      const property = object.properties.findLast((each) => propertyName(each) === name);
      return unwrap((property as { value: Node }).value) as ObjectExpression;
    }, definitionIn(this.file));
  }

  /** Comments inside what is replaced stay, in front of what takes its place. */
  private replace(span: Span, replacement: string): void {
    const indent = indentAt(this.text, span.start);
    const comments = this.commentsIn(span).map(
      ({ type, start, end }) => this.text.slice(start, end) + (type === 'CommentLine' ? `\n${indent}` : ' '),
    );
    this.write(span, comments.join('') + replacement);
  }

  private remove(property: Node): void {
    const comma = this.commaAfter(property.end!);
    const span = { start: property.start!, end: comma === undefined ? property.end! : comma + 1 };
    if (this.commentsIn(span).length > 0) return this.replace(span, '');
    const lines = withOwnLines(this.text, span);
    this.write(
      lines === span && this.text[span.start - 1] === ' ' && this.text[span.end] === ' '
        ? { ...span, end: span.end + 1 }
        : lines,
      '',
    );
  }

  /** After the last setting, and so before the functions. */
  private add(object: ObjectExpression, name: string, value: unknown): void {
    const { text } = this;
    const [first] = object.properties;
    const last = object.properties.findLast((property) => !isFunction(property));
    const multiline = !first || lineStartOf(text, first.start!) > object.start!;
    const indent = first ? indentAt(text, first.start!) : `${indentAt(text, object.start!)}  `;
    const entry = `${printName(name)}: ${printLiteral(value, indent)}`;
    const insert = (position: number, addition: string) => this.write({ start: position, end: position }, addition);
    if (!last) {
      const closing =
        first || text.slice(object.start!, object.end!).includes('\n') ? '' : `\n${indentAt(text, object.start!)}`;
      return insert(object.start! + 1, multiline ? `\n${indent}${entry},${closing}` : ` ${entry},`);
    }
    const comma = this.commaAfter(last.end!);
    if (!multiline) return insert(last.end!, `, ${entry}`);
    // A comment at the end of the last line stays with its setting.
    const end = comma === undefined ? last.end! : comma + 1;
    const remark = /^[ \t]*\/\/.*/.exec(text.slice(end))?.[0] ?? '';
    this.write(
      { start: end, end: end + remark.length },
      `${comma === undefined ? ',' : ''}${remark}\n${indent}${entry},`,
    );
  }

  /** Each property takes along the comments on the lines above it. */
  private reorder(at: string[], names: string[]): void {
    const { properties, start } = this.objectAt(at);
    const current = properties.map(propertyName);
    if (sameValue(current, names) || !sameValue(current.toSorted(), names.toSorted())) return;
    const spans = properties.map((property, index) => {
      const gap = { start: properties[index - 1]?.end ?? start!, end: property.start! };
      const above = this.commentsIn(gap).find(
        (comment) =>
          lineStartOf(this.text, comment.start!) > gap.start && comment.start! > (this.commaAfter(gap.start) ?? 0),
      );
      return { start: above?.start ?? property.start!, end: property.end! };
    });
    const texts = names
      .map((name) => spans[current.indexOf(name)]!)
      .map((span) => this.text.slice(span.start, span.end));
    this.setText(spans.reduceRight((text, span, index) => splice(text, span, texts[index]!), this.text));
  }

  private commentsIn({ start, end }: Span) {
    return (this.file.comments ?? []).filter((comment) => comment.start! >= start && comment.end! <= end);
  }

  private commaAfter(position: number): number | undefined {
    const next = position + this.text.slice(position).search(/\S/);
    const comment = this.file.comments?.find(({ start }) => start === next);
    return comment ? this.commaAfter(comment.end!) : this.text[next] === ',' ? next : undefined;
  }

  private write(span: Span, replacement: string): void {
    this.setText(splice(this.text, span, replacement.replace(/\r?\n/g, this.lineEnd)));
  }

  private setText(text: string): void {
    this.file = parseSource(text, this.path);
    this.text = text;
  }
}

/**
 * Rewrites only the settings that differ between `before` and `after`. Every comment stays, and a setting
 * that hand-written code works out is never overwritten: changing one is refused, with its line.
 */
export function editDefinition(text: string, path: string, before: Fields, after: Fields): string {
  const editor = new DefinitionEditor(text, path);
  editor.change([], before, after);
  return editor.text;
}
