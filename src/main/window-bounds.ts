import type { Rectangle } from 'electron';

/** Enough of the title bar to take hold of. */
const GRIP = { width: 120, height: 30 };

/** The remembered place if the window can still be reached there, which it cannot once its monitor is unplugged. */
export function reachableBounds(saved: Partial<Rectangle> | undefined, screens: Rectangle[]): Rectangle | undefined {
  const { x = NaN, y = NaN, width = NaN, height = NaN } = saved ?? {};
  if (![x, y, width, height].every(Number.isInteger)) return undefined;
  const screen = screens.find(
    (area) =>
      Math.min(x + width, area.x + area.width) - Math.max(x, area.x) >= GRIP.width &&
      y >= area.y - GRIP.height / 2 &&
      y <= area.y + area.height - GRIP.height,
  );
  return screen && { x, y, width: Math.min(width, screen.width), height: Math.min(height, screen.height) };
}
