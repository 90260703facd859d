export interface Point {
  x: number;
  y: number;
}

/** Distances from the board's edge, in pixels. All lanes fit the gap that the layout leaves around it. */
const [NEAREST_LANE, LANE_GAP, LANES] = [12, 4, 5];
const STUB = 14;
const CORNER = 8;

/**
 * The corners of a wire that goes around the board, whose top left corner is the origin. Nothing where the part is
 * beside the pin, so that the wire can go straight there. `facing` is 1 for a wire that leaves its part to the right.
 */
export function detour(
  from: Point,
  facing: 1 | -1,
  pin: Point,
  board: { width: number; height: number },
  lane: number,
): Point[] | undefined {
  const isLeftPin = pin.x < board.width / 2;
  if (isLeftPin ? from.x <= 0 : from.x >= board.width) return undefined;
  const away = NEAREST_LANE + (lane % LANES) * LANE_GAP;
  const [left, right] = [-away, board.width + away];
  const isBeside = from.y > 0 && from.y < board.height;
  const isOver = isBeside ? from.y + pin.y < board.height : from.y <= 0;
  const y = isOver ? -away : board.height + away;
  // Beside the board it turns in its own lane. Over or under it, it turns as soon as it has left its part.
  const start = isBeside ? (isLeftPin ? right : left) : from.x + facing * (STUB + away - NEAREST_LANE);
  const end = isLeftPin ? left : right;
  return [from, { x: start, y: from.y }, { x: start, y }, { x: end, y }, { x: end, y: pin.y }, pin];
}

/** An SVG path along level and upright runs, with round corners. */
export function roundedPath(points: Point[]): string {
  const length = (a: Point, b: Point) => Math.abs(a.x - b.x) + Math.abs(a.y - b.y);
  const steps = points.map((at, index) => {
    const [before, after] = [points[index - 1], points[index + 1]];
    if (!before || !after) return `${before ? 'L' : 'M'}${at.x},${at.y}`;
    const radius = Math.min(CORNER, length(before, at) / 2, length(at, after) / 2);
    const towards = ({ x, y }: Point) =>
      `${at.x + Math.sign(x - at.x) * radius},${at.y + Math.sign(y - at.y) * radius}`;
    return `L${towards(before)} Q${at.x},${at.y} ${towards(after)}`;
  });
  return steps.join(' ');
}
