import { use, useEffect, useMemo, useState, type DragEvent } from 'react';
import {
  Background,
  Controls,
  ReactFlow,
  useReactFlow,
  type Connection,
  type Edge,
  type Node,
  type NodeChange,
  type XYPosition,
} from 'reactflow';
import 'reactflow/dist/base.css';
import { findComponent } from '@shared/devices/catalogue';
import { partPinUses } from '@shared/devices/checks/pin-uses';
import { portOf } from '@shared/devices/design';
import { canWire, rewired } from '@shared/devices/wiring';
import { signalAt } from '../../twins';
import { addParts } from '../editor/commands';
import { useEditor, useEditorStore } from '../editor/editor-store';
import { BoardNode } from './board-node';
import classes from './canvas.module.css';
import { boardHeight, partHeight, SIZES } from './layout';
import { LiveTwin } from './live-twin';
import { PartNode } from './part-node';
import { FIT } from './use-fit-view';
import { WireEdge } from './wire-edge';

/** The kind of data that a part carries while it is dragged from the palette. */
export const DRAGGED_PART = 'application/x-wirebench-part';

const BOARD = 'board';
const nodeTypes = { board: BoardNode, part: PartNode };
const edgeTypes = { wire: WireEdge };
const SNAP: [number, number] = [2, 2];

export function Canvas({ readOnly = false }) {
  const live = use(LiveTwin);
  const store = useEditorStore();
  const { design, problems, selected, selectedWire, changeParts, select } = useEditor((state) => state);
  const { screenToFlowPosition, fitView } = useReactFlow();
  // A twin's panel takes room from the canvas.
  const hasTwin = live !== undefined;
  useEffect(() => {
    const timer = setTimeout(() => hasTwin && fitView(FIT), 50);
    return () => clearTimeout(timer);
  }, [hasTwin, fitView]);
  /** Where parts are while they are dragged. The draft hears of it when they are let go. */
  const [dragged, setDragged] = useState<Record<string, XYPosition>>({});

  const nodes = useMemo<Node[]>(
    () => [
      {
        id: BOARD,
        type: 'board',
        data: {},
        position: { x: 0, y: 0 },
        width: SIZES.boardWidth,
        height: boardHeight(design.board),
        draggable: false,
        selectable: false,
        focusable: false,
      },
      ...design.parts.map((part, index) => ({
        id: String(index),
        type: 'part',
        data: { part },
        position: dragged[index] ?? part.position!,
        width: SIZES.partWidth,
        height: partHeight(part),
        selected: selected.includes(index),
      })),
    ],
    [design, selected, dragged],
  );

  const edges = design.parts.flatMap((part, index) =>
    partPinUses(design, part)
      .filter(({ gpio }) => portOf(design.board, gpio))
      .map(({ gpio, param }): Edge => {
        const problem = problems.find((each) => each.part === index && each.param === param && !each.acknowledged);
        return {
          id: `${index} ${param}`,
          type: 'wire',
          source: String(index),
          sourceHandle: param,
          target: BOARD,
          targetHandle: String(gpio),
          className: problem
            ? classes[problem.severity]
            : live && signalAt(live.twin, gpio)?.isActive
              ? classes.active
              : undefined,
          selected: selectedWire
            ? selectedWire.part === index && selectedWire.param === param
            : selected.includes(index),
        };
      }),
  );

  function onNodesChange(changes: NodeChange[]) {
    const {
      design: { parts },
      selected: before,
    } = store.getState();
    const picks = new Map(
      changes.flatMap((change) => (change.type === 'select' ? [[Number(change.id), change.selected] as const] : [])),
    );
    if (picks.size > 0) select([...parts.keys()].filter((index) => picks.get(index) ?? before.includes(index)));

    const moves = changes.filter((change) => change.type === 'position');
    if (moves.length === 0) return;
    const places = {
      ...dragged,
      ...Object.fromEntries(moves.flatMap(({ id, position }) => (position ? [[id, position]] : []))),
    };
    if (moves[0]!.dragging) return setDragged(places);
    setDragged({});
    if (Object.keys(places).length > 0)
      changeParts(
        parts.map((part, index) => (places[index] ? { ...part, position: places[index] } : part)),
        `move ${Object.keys(places).join()}`,
      );
  }

  function isValidConnection({ source, sourceHandle, target, targetHandle }: Connection | Edge) {
    const current = store.getState().design;
    const part = current.parts[Number(source)];
    return target === BOARD && part !== undefined && canWire(current, part, sourceHandle!, Number(targetHandle));
  }

  function onDrop(event: DragEvent) {
    const component = findComponent(event.dataTransfer.getData(DRAGGED_PART));
    if (!component) return;
    event.preventDefault();
    const target = event.target as Element;
    const gpio = target.closest('[data-fit="good"], [data-fit="risky"]')?.getAttribute('data-gpio');
    const { x, y } = screenToFlowPosition({ x: event.clientX, y: event.clientY });
    // Dropped on the board, it finds its own place beside its pins.
    const position = target.closest('.react-flow__node-board')
      ? undefined
      : { x: Math.round(x - SIZES.partWidth / 2), y: Math.round(y - SIZES.partHeader / 2) };
    store.setState({ wiring: undefined });
    addParts(store, [{ type: component.type, params: {}, position }], gpio ? Number(gpio) : undefined);
  }

  return (
    <div
      className={classes.canvas}
      data-read-only={readOnly || undefined}
      onDragOver={(event) => event.preventDefault()}
      onDrop={onDrop}
    >
      <ReactFlow
        nodes={nodes}
        edges={edges}
        nodeTypes={nodeTypes}
        edgeTypes={edgeTypes}
        fitView
        fitViewOptions={FIT}
        minZoom={0.15}
        snapToGrid
        snapGrid={SNAP}
        nodeDragThreshold={2}
        connectionRadius={14}
        deleteKeyCode={null}
        // React Flow would take the space bar from the whole page. Dragging pans without it.
        panActivationKeyCode={null}
        nodesDraggable={!readOnly}
        nodesConnectable={!readOnly}
        nodesFocusable={!readOnly}
        elementsSelectable={!readOnly}
        // Among other things on a page, the wheel scrolls the page.
        zoomOnScroll={!readOnly}
        preventScrolling={!readOnly}
        edgesFocusable={false}
        connectOnClick={false}
        onNodesChange={onNodesChange}
        isValidConnection={isValidConnection}
        onConnect={({ source, sourceHandle, targetHandle }) =>
          changeParts(rewired(store.getState().design, Number(source), sourceHandle!, Number(targetHandle)))
        }
        onConnectStart={(_, { nodeId, handleId }) =>
          store.setState({
            wiring:
              nodeId === BOARD ? { gpio: Number(handleId) } : { part: design.parts[Number(nodeId)]!, param: handleId! },
          })
        }
        onConnectEnd={() => store.setState({ wiring: undefined })}
        onEdgeClick={(_, { source, sourceHandle }) =>
          store.setState({ selected: [], selectedWire: { part: Number(source), param: sourceHandle! } })
        }
        onPaneClick={() => select([])}
        // The canvas swallows the press that would take the focus from a field, whose new name would then be lost.
        onPointerDownCapture={() => (document.activeElement as HTMLElement | null)?.blur()}
      >
        <Background gap={SIZES.row} color="var(--mantine-color-default-border)" size={1.5} />
        <Controls showInteractive={false} fitViewOptions={FIT} />
      </ReactFlow>
    </div>
  );
}
