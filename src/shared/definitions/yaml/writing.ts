import {
  defineScalarTag,
  DUMP_SCHEMA,
  jsToAst,
  present,
  type MappingNode,
  type Node,
  type SequenceNode,
} from 'js-yaml';

/** A scalar under one of ESPHome's tags. */
export class Tagged {
  constructor(
    readonly tag: string,
    readonly text: string,
    /** Of an `!include`. */
    readonly vars?: Record<string, unknown>,
  ) {}
}

export const secret = (name: string) => new Tagged('!secret', name);
export const lambda = (code: string) => new Tagged('!lambda', code);

/** ESPHome expands `$name` even inside quotes and secrets, unless the text is marked as literal. */
export const literal = (text: string) => (text.includes('$') ? new Tagged('!literal', text) : text);

const schemaWith = (tags: string[]) =>
  DUMP_SCHEMA.withTags(
    tags.map((tag) =>
      defineScalarTag(tag, {
        resolve: (text) => new Tagged(tag, text),
        identify: (value) => value instanceof Tagged && value.tag === tag,
        represent: (value: Tagged) => value.text,
      }),
    ),
  );

/** A configuration gets no other tag from here: `!include` and its like are for its author to write. */
const schema = schemaWith(['!secret', '!lambda', '!literal', '!extend']);

/** A value to be shown, whichever tags it has. */
export function writeToShow(value: unknown, tags: string[]): string {
  const open = schemaWith([...new Set(tags)]);
  return present(jsToAst(value, open, { noRefs: true }), { schema: open, lineWidth: -1 });
}

/** Keys whose value is undefined are left out. */
export const toNode = (value: unknown): Node => jsToAst(value, schema, { noRefs: true })[0]!.contents!;

export const mappingOf = (items: MappingNode['items']): MappingNode => ({ ...(toNode({}) as MappingNode), items });
export const listOf = (items: Node[]): SequenceNode => ({ ...(toNode([]) as SequenceNode), items });

export const writeNode = (contents: Node) => present([{ contents, directives: [] }], { schema, lineWidth: -1 });

/** With an empty line between the top-level sections, as people write these files. */
export const writeSections = (root: Node) => writeNode(root).replace(/\n(?=[^\s-])/g, '\n\n');
