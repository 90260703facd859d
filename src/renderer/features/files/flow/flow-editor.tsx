import { useEffect, useRef, useState } from 'react';
import { addNode, moveNode, type Place } from '@shared/files/flow/edit-flow';
import { listsIn, nodesIn, type FlowList } from '@shared/files/flow/flow';
import { PALETTE, type PaletteEntry } from '@shared/files/flow/palette';
import { readFlow } from '@shared/files/flow/read-flow';
import { attempt, toastError } from '../../../ui/toasts';
import { StructureFrame } from '../editor/structure-frame';
import { useStructure, type StructuredEditorProps } from '../editor/structured-editing';
import { FlowContext, type Dragged } from './flow-context';
import { FlowPalette } from './flow-palette';
import classes from './flow.module.css';
import { NodeList } from './node-list';

const NODES_SHOWN_UNFOLDED = 120;

/** After the selected node, or inside it; else at the end of the file's last function, ahead of its `return`. */
function placeFor(root: FlowList, { fits }: PaletteEntry, selected?: number): Place | undefined {
  const lists = [...listsIn(root)];
  const end = (list: FlowList) => ({ list, at: list.items.length - Number(list.items.at(-1)?.kind === 'return') });
  for (const list of lists) {
    const at = list.items.findIndex(({ span }) => span.start === selected);
    const inside = list.items[at]?.lists.find(({ holds }) => holds === fits);
    if (at >= 0 && list.holds === fits) return { list, at: at + 1 };
    if (inside) return end(inside);
  }
  const fitting = lists.filter(({ holds }) => holds === fits);
  const outermost = fitting.findLast(
    (list) =>
      list !== root &&
      !fitting.some(
        (other) => other !== root && other.inner.start < list.inner.start && other.inner.end >= list.inner.end,
      ),
  );
  const list = outermost ?? fitting[0];
  return list && end(list);
}

/** Counted from the end of its list, since an import may have come in at the start. */
function addedNode(before: FlowList, after: FlowList, { list, at }: Place) {
  return [...listsIn(after)][[...listsIn(before)].indexOf(list)]?.items.at(at - list.items.length - 1);
}

export default function FlowEditor(props: StructuredEditorProps) {
  const { text, path, showCode } = props;
  const editing = useStructure(props, readFlow);
  const [dragged, setDragged] = useState<Dragged>();
  const [selected, select] = useState<number>();
  const [additions, setAdditions] = useState(0);
  const canvas = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (additions > 0) canvas.current?.querySelector('[data-selected]')?.scrollIntoView({ block: 'nearest' });
  }, [additions]);
  const source = { text, path };
  // A page runs in the browser, where there is no `wirebench` module.
  const palette = PALETTE.filter(({ needs }) => !needs || !path.startsWith('custom/pages/'));

  function put(what: Dragged, to: Place) {
    setDragged(undefined);
    select(undefined);
    void attempt(() => {
      if (!('entry' in what)) return editing.change(moveNode(source, what.from, to));
      const next = addNode(source, to, what.entry);
      editing.change(next);
      select(addedNode(editing.structure!, readFlow(next, path), to)?.span.start);
      setAdditions(additions + 1);
    });
  }
  function choose(root: FlowList, entry: PaletteEntry) {
    const place = placeFor(root, entry, selected);
    if (place) put({ entry }, place);
    else toastError(`This file has no place for “${entry.label}”.`);
  }

  return (
    <StructureFrame editing={editing} showCode={showCode}>
      {(root) => {
        const startsFolded = nodesIn(root).length > NODES_SHOWN_UNFOLDED;
        const shared = {
          source,
          palette,
          startsFolded,
          change: editing.change,
          put,
          dragged,
          setDragged,
          selected,
          select,
        };
        return (
          <FlowContext value={{ ...shared, List: NodeList }}>
            <FlowPalette root={root} onChoose={(entry) => choose(root, entry)} />
            <div ref={canvas} className={classes.canvas}>
              <NodeList list={root} />
            </div>
          </FlowContext>
        );
      }}
    </StructureFrame>
  );
}
