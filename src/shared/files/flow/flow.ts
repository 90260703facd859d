import type { Span } from '../../source-code/parse-source';
import type { Sequence } from '../../source-code/sequence';

export type NodeKind =
  | 'function'
  | 'variable'
  | 'call'
  | 'condition'
  | 'loop'
  | 'return'
  | 'attempt'
  | 'element'
  | 'text'
  | 'value'
  | 'deviceMessage'
  | 'sendAction'
  | 'createRecord'
  | 'comment'
  | 'code';

/** What a field names, so that the editor can offer what exists. */
export type Subject = 'device' | 'endpoint' | 'subsystem' | 'action' | 'object';

/** One editable range of the source. */
export interface FlowField {
  label: string;
  span: Span;
  /** How the value is spelt in the source: as it is, as a string literal, or as JSX text. */
  spelling: 'code' | 'string' | 'markup';
  value: string;
  /** Written around a value that is not empty, such as the space after `return`. */
  around?: [before: string, after: string];
  /** A second range that must say the same: the closing tag. */
  twin?: Span;
  subject?: Subject;
}

export interface FlowList extends Sequence<FlowNode> {
  label: string;
  /** Which nodes fit. Nothing can be added to, or taken from, the place of a single `expression`. */
  holds: 'statements' | 'properties' | 'markup' | 'expression';
  /** `await` may be written here. */
  isAsync: boolean;
}

/** What a node shows. */
export interface Parts {
  fields: FlowField[];
  lists: FlowList[];
}

export interface FlowNode extends Parts {
  kind: NodeKind;
  title: string;
  /** With the comments that belong to it. */
  span: Span;
  line: number;
  note?: string;
}

export const joinParts = (...all: Parts[]): Parts => ({
  fields: all.flatMap(({ fields }) => fields),
  lists: all.flatMap(({ lists }) => lists),
});

export function* listsIn(list: FlowList): Generator<FlowList> {
  yield list;
  for (const node of list.items) for (const inner of node.lists) yield* listsIn(inner);
}

export const nodesIn = (list: FlowList): FlowNode[] => [...listsIn(list)].flatMap(({ items }) => items);
