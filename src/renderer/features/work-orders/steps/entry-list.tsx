import { Stack, Text } from '@mantine/core';
import type { WorkEntry } from '@shared/entities/work-entry';
import { entryTitle } from '@shared/work-orders/wording';
import type { TimeWriter } from '../use-order';
import classes from '../work-orders.module.css';
import { Photo } from './photo';

/** What people have recorded. */
export function EntryList({
  entries,
  withdrawn,
  time,
}: {
  entries: WorkEntry[];
  withdrawn: string[];
  time: TimeWriter;
}) {
  if (entries.length === 0) return null;
  return (
    <Stack component="ul" aria-label="Recorded" gap="xs" m={0} p={0}>
      {entries.map((entry) => (
        <li key={entry.id} className={classes.entry}>
          <Text size="sm" c="dimmed">
            <Text span fw={500} c="var(--mantine-color-text)" td={withdrawn.includes(entry.id) ? 'line-through' : ''}>
              {entryTitle(entry)}
            </Text>
            {withdrawn.includes(entry.id) && ' (withdrawn)'} · {time(entry.at)} · {entry.user}
          </Text>
          {entry.text && <Text className={classes.typed}>{entry.text}</Text>}
          {entry.photo && <Photo entry={entry} height={120} />}
        </li>
      ))}
    </Stack>
  );
}
