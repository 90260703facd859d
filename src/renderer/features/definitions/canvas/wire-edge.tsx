import { BaseEdge, getBezierPath, Position, type EdgeProps } from 'reactflow';
import { pinUses } from '@shared/definitions/checks/pin-uses';
import { portOf, type Design } from '@shared/definitions/design';
import { useEditor } from '../editor/editor-store';
import { boardHeight, SIZES } from './layout';
import { detour, roundedPath } from './wire-route';

const known = new WeakMap<Design, number[]>();

/** The pins whose parts are not on their side of the board. Each gets a lane of its own. */
function pinsAcross(design: Design): number[] {
  if (!known.has(design)) {
    const across = pinUses(design).filter(({ part, gpio }) => {
      const x = part?.position?.x;
      const side = portOf(design.board, gpio)?.side;
      return x !== undefined && side && (side === 'left' ? x + SIZES.partWidth > 0 : x < SIZES.boardWidth);
    });
    known.set(design, [...new Set(across.map(({ gpio }) => gpio))]);
  }
  return known.get(design)!;
}

/** A wire to a pin of the board. Behind the board it would seem to end at a pin of the near side, so it goes around. */
export function WireEdge(edge: EdgeProps) {
  const height = useEditor(({ design }) => boardHeight(design.board));
  const lane = useEditor(({ design }) => pinsAcross(design).indexOf(Number(edge.targetHandleId)));
  const corners = detour(
    { x: edge.sourceX, y: edge.sourceY },
    edge.sourcePosition === Position.Right ? 1 : -1,
    { x: edge.targetX, y: edge.targetY },
    { width: SIZES.boardWidth, height },
    Math.max(0, lane),
  );
  return (
    <BaseEdge path={corners ? roundedPath(corners) : getBezierPath(edge)[0]} interactionWidth={corners ? 6 : 20} />
  );
}
