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
import { findComponent } from '@shared/definitions/catalogue';
import { partPinUses } from '@shared/definitions/checks/pin-uses';
import { portOf } from '@shared/definitions/design';
import { expanderUses } from '@shared/definitions/expanders';
import { canWire, rewired } from '@shared/definitions/wiring';
import { signalAt } from '../../twins';
import { addParts } from '../editor/commands';
import { useEditor, useEditorStore } from '../editor/editor-store';
import { RuleBar } from '../rules/rule-bar';
import { ruleEdges } from '../rules/rule-edges';
import { nodesToFit, RULE_NODE, ruleNodes } from '../rules/rule-layout';
import { RuleNode } from '../rules/rule-node';
import { BoardNode } from './board-node';
import classes from './canvas.module.css';
import { boardHeight, partHeight, SIZES } from './layout';
import { LiveTwin } from './live-twin';
import { BOARD, referenceEdges, wireAt } from './part-links';
import { PartNode } from './part-node';
import { FIT } from './use-fit-view';
import { WireEdge } from './wire-edge';
import type { Part } from '@shared/definitions/part';

/** The kind of data that a part carries while it is dragged from the palette. */
export const DRAGGED_PART = 'application/x-wirebench-part';

const edgeTypes = { wire: WireEdge };
const nodeTypes = { board: BoardNode, part: PartNode, [RULE_NODE]: RuleNode };
const SNAP: [number, number] = [2, 2];

export function Canvas({ readOnly = false }) {
  const live = use(LiveTwin);
  const store = useEditorStore();
  const { design, problems, selected, selectedWire, ruleFocus, changeParts, select } = useEditor((state) => state);
  const { screenToFlowPosition, fitView, getNodes } = useReactFlow();
  // A twin's panel takes room from the canvas.
  const hasTwin = live !== undefined;
  useEffect(() => {
    const timer = setTimeout(() => hasTwin && fitView({ ...FIT, nodes: nodesToFit(getNodes()) }), 50);
    return () => clearTimeout(timer);
  }, [hasTwin, fitView, getNodes]);
  /** Where parts are while they are dragged. The draft hears of it when they are let go. */
  const [dragged, setDragged] = useState<Record<string, XYPosition>>({});

  const wiringNodes = useMemo<Node[]>(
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
  const rules = useMemo(() => ruleNodes(design), [design]);
  const nodes = useMemo(() => [...wiringNodes, ...rules], [wiringNodes, rules]);

  const wiresOf = (part: Part) => [
    ...partPinUses(design, part).flatMap(({ gpio, param }) =>
      portOf(design.board, gpio) ? { param, target: BOARD, pin: gpio } : [],
    ),
    ...expanderUses(design).flatMap(({ part: user, param, pin, expander }) =>
      user === part && expander ? { param, target: String(design.parts.indexOf(expander)), pin: pin.number } : [],
    ),
  ];
  const wires = design.parts.flatMap((part, index) =>
    wiresOf(part).map(({ param, target, pin }): Edge => {
      const problem = problems.find((each) => each.part === index && each.param === param && !each.acknowledged);
      return {
        id: `${index} ${param}`,
        type: 'wire',
        source: String(index),
        sourceHandle: param,
        target,
        targetHandle: String(pin),
        className: problem
          ? classes[problem.severity]
          : live && target === BOARD && signalAt(live.twin, pin)?.isActive
            ? classes.active
            : undefined,
        selected: selectedWire ? selectedWire.part === index && selectedWire.param === param : selected.includes(index),
      };
    }),
  );

  const edges = [...useMemo(() => referenceEdges(design), [design]), ...wires, ...ruleEdges(design, rules, ruleFocus)];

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
    const wire = wireAt(current, target, targetHandle);
    return part !== undefined && wire !== undefined && canWire(current, part, sourceHandle!, wire);
  }

  function onDrop(event: DragEvent) {
    const component = findComponent(event.dataTransfer.getData(DRAGGED_PART));
    if (!component) return;
    event.preventDefault();
    const target = event.target as Element;
    const pin = target.closest('[data-fit="good"], [data-fit="risky"]')?.getAttribute('data-gpio');
    const wire = pin ? wireAt(design, target.closest('.react-flow__node')!.getAttribute('data-id'), pin) : undefined;
    const { x, y } = screenToFlowPosition({ x: event.clientX, y: event.clientY });
    // Dropped on the board, it finds its own place beside its pins.
    const position =
      wire !== undefined || target.closest('.react-flow__node-board')
        ? undefined
        : { x: Math.round(x - SIZES.partWidth / 2), y: Math.round(y - SIZES.partHeader / 2) };
    store.setState({ wiring: undefined });
    addParts(store, [{ type: component.type, params: {}, position }], wire);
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
        fitViewOptions={{ ...FIT, nodes: nodesToFit(nodes) }}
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
        onConnect={({ source, sourceHandle, target, targetHandle }) =>
          changeParts(
            rewired(store.getState().design, Number(source), sourceHandle!, wireAt(design, target, targetHandle)),
          )
        }
        onConnectStart={(_, { nodeId, handleId, handleType }) =>
          store.setState({
            wiring:
              handleType === 'target'
                ? { gpio: wireAt(design, nodeId, handleId)! }
                : { part: design.parts[Number(nodeId)]!, param: handleId! },
          })
        }
        onConnectEnd={() => store.setState({ wiring: undefined })}
        onEdgeClick={(_, { source, sourceHandle }) =>
          store.setState({
            selected: [],
            ruleFocus: undefined,
            selectedWire: { part: Number(source), param: sourceHandle! },
          })
        }
        onPaneClick={() => select([])}
        // The canvas swallows the press that would take the focus from a field, whose new name would then be lost.
        onPointerDownCapture={() => (document.activeElement as HTMLElement | null)?.blur()}
      >
        <Background gap={SIZES.row} color="var(--mantine-color-default-border)" size={1.5} />
        <RuleBar nodes={nodes} readOnly={readOnly} />
        <Controls showInteractive={false} fitViewOptions={FIT} />
      </ReactFlow>
    </div>
  );
}
