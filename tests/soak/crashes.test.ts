import { expect, test } from 'vitest';
import { crashRounds } from '../support/crash-rounds';

test(
  '200 kills during concurrent writes and compaction lose no acknowledged write',
  { timeout: 1_200_000 },
  async () => {
    const { lost, writes, duringCompaction } = await crashRounds(200, 2);
    console.log(`${writes} acknowledged writes; ${duringCompaction} kills left a compaction half done`);
    expect(lost).toEqual([]);
    expect(duringCompaction).toBeGreaterThan(0);
  },
);
