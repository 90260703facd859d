import { componentOf } from '@shared/definitions/catalogue';
import { partPinUses } from '@shared/definitions/checks/pin-uses';
import { portOf, type Design } from '@shared/definitions/design';
import { expanderUses, pinsOfferedBy } from '@shared/definitions/expanders';
import type { Part } from '@shared/definitions/part';
import type { DeviceBoard, Port } from '@shared/entities/device-board';
import { partsUsedBy } from '@shared/definitions/esphome/references';

/** In pixels. The board's top left corner is the origin. */
export const SIZES = { row: 22, boardWidth: 180, boardHeader: 32, partWidth: 176, partHeader: 42, gap: 10, wire: 70 };

type Point = NonNullable<Part['position']>;

export const portsOn = (board: DeviceBoard, side: Port['side']) =>
  board.ports.filter((port) => port.side === side).sort((a, b) => a.number - b.number);

export const rowsOf = (board: DeviceBoard) => Math.max(portsOn(board, 'left').length, portsOn(board, 'right').length);

export const boardHeight = (board: DeviceBoard) => SIZES.boardHeader + (rowsOf(board) + 1) * SIZES.row;

export const partHeight = (part: Part) =>
  SIZES.partHeader + (Object.keys(componentOf(part).pins).length + pinsOfferedBy(part).length) * SIZES.row;

/** Beside the pins that it is wired to, so that its first wire runs level; nothing for a part that needs no wire. */
function wishOf(design: Design, part: Part, column = 0): { side: Port['side']; y: number; column: number } | undefined {
  const ports = partPinUses(design, part).flatMap(({ gpio }) => portOf(design.board, gpio) ?? []);
  if (ports.length === 0 && column < 3) {
    // It stands behind the expander, bus or hub through which it reaches the board.
    const through = expanderUses(design).find((use) => use.part === part)?.expander ?? partsUsedBy(design, part)[0];
    if (through) return wishOf(design, through, column + 1);
  }
  if (
    ports.length === 0 &&
    Object.values(componentOf(part).pins).every(({ optional }) => optional && componentOf(part).esphome)
  )
    return undefined;
  const side = ports.filter((port) => port.side === 'right').length * 2 > ports.length ? 'right' : 'left';
  const nearest = ports.find((port) => port.side === side);
  const row = nearest ? portsOn(design.board, side).indexOf(nearest) : rowsOf(design.board);
  return { side, y: SIZES.boardHeader + row * SIZES.row - SIZES.partHeader, column };
}

/** Gives each part without a position one that is free. The answer is the same list if all have one. */
export function withPositions(design: Design): Part[] {
  if (design.parts.every(({ position }) => position)) return design.parts;
  const { gap, partWidth, partHeader, boardWidth, wire } = SIZES;
  const places = new Map(design.parts.flatMap((part) => (part.position ? [[part, part.position] as const] : [])));
  const boxes = [...places].map(([part, at]) => ({ ...at, bottom: at.y + partHeight(part) + gap }));
  const blockerOf = (part: Part, { x, y }: Point, bottom = y + partHeight(part) + gap) =>
    boxes.find((box) => Math.abs(box.x - x) < partWidth && y < box.bottom && box.y < bottom);
  function put(part: Part, at: Point) {
    places.set(part, at);
    boxes.push({ ...at, bottom: at.y + partHeight(part) + gap });
  }
  const columnX = (side: Port['side'], column: number) =>
    side === 'left' ? -(column + 1) * (partWidth + wire) : boardWidth + wire + column * (partWidth + wire);

  const waiting = design.parts
    .filter(({ position }) => !position)
    .map((part) => ({ part, wish: wishOf(design, part) }));
  for (const { part } of waiting.filter(({ wish }) => !wish)) {
    const columns = [columnX('left', 0), (boardWidth - partWidth) / 2, columnX('right', 0)];
    const slotAt = (slot: number) => ({
      x: columns[slot % 3]!,
      y: -Math.floor(slot / 3) * (partHeader + gap) - partHeight(part) - 3 * gap,
    });
    let slot = 0;
    while (blockerOf(part, slotAt(slot))) slot++;
    put(part, slotAt(slot));
  }

  const lowest = Math.max(boardHeight(design.board), 300) * 1.5;
  for (const side of ['left', 'right'] as const) {
    const onSide = waiting.filter(({ wish }) => wish?.side === side).sort((a, b) => a.wish!.y - b.wish!.y);
    const heightIn = (column: number, from: number) =>
      onSide
        .slice(from)
        .reduce((sum, { part, wish }) => sum + (wish!.column === column ? partHeight(part) + gap : 0), 0);
    for (const [at, { part, wish }] of onSide.entries()) {
      let { column } = wish!;
      // It starts early enough for those after it to end beside the board.
      const wanted = Math.max(-gap, Math.min(wish!.y, boardHeight(design.board) + partHeader - heightIn(column, at)));
      let place = { x: columnX(side, column), y: wanted };
      for (let blocker; (blocker = blockerOf(part, place));) {
        place = blocker.bottom > lowest ? { x: columnX(side, ++column), y: -gap } : { ...place, y: blocker.bottom };
      }
      put(part, place);
    }
  }
  return design.parts.map((part) => (part.position ? part : { ...part, position: places.get(part) }));
}
