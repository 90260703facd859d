import { expect, test } from 'vitest';
import { Progress } from '../../src/cli/progress';

/** Keeps what a reader would see. */
function screen(isTTY, columns = 60) {
  const lines = [];
  let cursor = 0;
  const write = (text) => void (cursor = lines.push(...text.split('\n').slice(0, -1)));
  const output = {
    isTTY,
    columns,
    write,
    moveCursor: (_x, y) => (cursor += y),
    clearScreenDown: () => lines.splice(cursor),
  };
  return { lines, write, progress: new Progress(output) };
}

test('a terminal gets one bar for each board, under what was printed, and none that would wrap', () => {
  const { lines, write, progress } = screen(true);
  progress.show({ message: 'Connecting' }, 'COM3: ');
  progress.show({ message: 'Writing', percent: 50 }, 'COM3: ');
  progress.show({ message: 'Erasing the whole flash, which takes a while' }, 'COM4: ');
  expect(lines).toEqual([
    '[############------------]  50% COM3: Writing',
    '[------------------------]      COM4: Erasing the whole fla',
  ]);
  progress.end('COM4: ', () => write('COM4: failed\n'));
  expect(lines).toEqual(['COM4: failed', '[############------------]  50% COM3: Writing']);
  progress.end('COM3: ');
  expect(lines).toEqual(['COM4: failed']);
});

test('a log gets a line for each tenth', () => {
  const { lines, progress } = screen(false);
  for (let percent = 0; percent < 30; percent++) progress.show({ message: 'Writing', percent });
  progress.end();
  expect(lines).toEqual(['Writing: 0%', 'Writing: 10%', 'Writing: 20%']);
});
