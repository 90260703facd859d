import { NativeSelect, Stack, Text } from '@mantine/core';
import { useState } from 'react';
import { numberOf, valueOfText } from '@shared/links/payload';
import { valueAt } from '@shared/records/search';
import { TimeChart } from '../../ui/charts/time-chart';
import type { FeedMessage } from './message-feed';

const MOST_FIELDS = 50;

/** The dotted paths of the numbers in a value. The value itself has the empty path. */
function numericPaths(value: unknown, path: string[] = []): string[] {
  if (typeof value !== 'object' || value === null) return numberOf(value) === undefined ? [] : [path.join('.')];
  return Object.entries(value)
    .slice(0, MOST_FIELDS)
    .flatMap(([key, child]) => numericPaths(child, [...path, key]));
}

/** Plots a topic that carries a number, or one number of a topic that carries JSON. */
export default function TopicPlot({ topic, history }: { topic: string; history: FeedMessage[] }) {
  const [chosen, setChosen] = useState('');
  const values = history.map(({ at, payload }) => ({ at, value: valueOfText(payload) }));
  const paths = numericPaths(values.findLast(({ value }) => numericPaths(value).length > 0)?.value);
  const path = paths.includes(chosen) ? chosen : paths[0];
  if (path === undefined) return null;
  const points = values.flatMap(({ at, value }) => {
    const mean = numberOf(path ? valueAt(value, path) : value);
    return mean === undefined ? [] : [{ at, mean }];
  });
  return (
    <Stack gap={4} flex="none">
      {path !== '' && (
        <NativeSelect
          size="xs"
          label="Plot"
          data={paths}
          value={path}
          onChange={({ target }) => setChosen(target.value)}
        />
      )}
      {points.length > 1 ? (
        <TimeChart label={`Plot of ${topic}`} points={points} />
      ) : (
        <Text size="xs" c="dimmed">
          The plot starts with the next value.
        </Text>
      )}
    </Stack>
  );
}
