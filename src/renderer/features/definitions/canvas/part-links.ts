import type { Edge } from 'reactflow';
import type { Design } from '@shared/definitions/design';
import { partsUsedBy } from '@shared/definitions/esphome/references';
import { pinsOfferedBy } from '@shared/definitions/expanders';
import type { Wire } from '@shared/definitions/wires';
import classes from './canvas.module.css';

export const BOARD = 'board';
/** The handles on a part's header. */
export const USES = 'uses';
export const USED = 'used';

/** Where a wire goes that ends on this handle. */
export function wireAt({ parts }: Design, node: string | null, handle: string | null | undefined): Wire | undefined {
  if (node === BOARD) return Number(handle);
  const expander = parts[Number(node)];
  return expander && pinsOfferedBy(expander).find(({ number }) => String(number) === handle);
}

/** A dashed line from each part to those that its settings name: its hub, its output, the sensor that it follows. */
export function referenceEdges(design: Design): Edge[] {
  return design.parts.flatMap((part, index) =>
    partsUsedBy(design, part).map((other) => ({
      id: `${index} uses ${design.parts.indexOf(other)}`,
      source: String(index),
      sourceHandle: USES,
      target: String(design.parts.indexOf(other)),
      targetHandle: USED,
      className: classes.reference,
      interactionWidth: 0,
    })),
  );
}
