import { expect, test } from 'vitest';
import { sweep } from '../support/sweep';

test('ESPHome accepts at least 90% of its components as they are dropped, and the rest say what they need', async () => {
  const dropped = await sweep('ESP32');
  const judged = dropped.filter(({ needsFile }) => !needsFile);
  expect(judged.length).toBeGreaterThan(900);
  expect(judged.filter(({ isAccepted }) => isAccepted).length / judged.length).toBeGreaterThan(0.95);
  const hasError = ({ problems }) => problems.some(({ severity }) => severity === 'error');
  const isExplained = (each) => hasError(each) || each.problems.some(({ rule }) => rule === 'caveat');
  const typesOf = (some) => some.map(({ type }) => type);
  expect(typesOf(dropped.filter((each) => !each.isAccepted && !isExplained(each)))).toEqual([]);
  expect(typesOf(dropped.filter((each) => each.isAccepted && hasError(each)))).toEqual([]);
});
