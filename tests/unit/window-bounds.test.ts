import { expect, test } from 'vitest';
import { reachableBounds } from '../../src/main/window-bounds';

const LAPTOP = { x: 0, y: 25, width: 1440, height: 875 };
const LEFT_MONITOR = { x: -2560, y: 0, width: 2560, height: 1440 };
const onMonitor = { x: -2400, y: 100, width: 2000, height: 1200 };

test.each([
  ['stays on its monitor', onMonitor, [LAPTOP, LEFT_MONITOR], onMonitor],
  ['is not left on a monitor that is gone', onMonitor, [LAPTOP], undefined],
  ['shrinks to a smaller screen', { ...onMonitor, x: 0 }, [LAPTOP], { x: 0, y: 100, width: 1440, height: 875 }],
  ['is not left with its title bar out of reach', { x: 0, y: -200, width: 800, height: 600 }, [LAPTOP], undefined],
  ['ignores a damaged record', { x: 'left', y: 0 }, [LAPTOP], undefined],
])('the window %s', (_name, saved, screens, expected) => expect(reachableBounds(saved, screens)).toEqual(expected));
