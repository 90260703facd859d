import { Badge, Progress } from '@mantine/core';
import type { Rollout, RolloutTarget } from '@shared/entities/rollout';
import { capitalise } from '@shared/text/capitalise';

const COLOURS: Record<Rollout['state'], string> = {
  running: 'blue',
  paused: 'yellow',
  reverting: 'orange',
  undoing: 'orange',
  done: 'teal',
  halted: 'red',
  undone: 'gray',
};

/** In the order of the progress bar. */
const TARGETS: Record<RolloutTarget['state'], [label: string, colour: string]> = {
  updated: ['Updated', 'teal'],
  watching: ['Watching', 'blue'],
  sending: ['Sending', 'blue'],
  waiting: ['Waiting', 'gray'],
  restoring: ['Putting back', 'orange'],
  restored: ['Put back', 'orange'],
  stranded: ['Needs a visit', 'red'],
  untouched: ['Unchanged', 'gray'],
};

export const colourOf = ({ state }: Rollout) => COLOURS[state];

export const RolloutBadge = ({ rollout }: { rollout: Rollout }) => (
  <Badge color={colourOf(rollout)} miw="max-content">
    {rollout.isPausing ? 'Pausing' : capitalise(rollout.state)}
  </Badge>
);

export const TargetBadge = ({ target: { state } }: { target: RolloutTarget }) => (
  <Badge color={TARGETS[state][1]} miw="max-content">
    {TARGETS[state][0]}
  </Badge>
);

export function RolloutProgress({ rollout: { targets } }: { rollout: Rollout }) {
  const shares = Object.entries(TARGETS).flatMap(([state, [label, colour]]) => {
    const count = targets.filter((each) => each.state === state).length;
    return count > 0 && colour !== 'gray'
      ? { label: `${label}: ${count} of ${targets.length}`, colour, value: (100 * count) / targets.length }
      : [];
  });
  return (
    <Progress.Root size="md" miw={80}>
      {shares.map(({ label, colour, value }) => (
        <Progress.Section key={label} aria-label={label} title={label} color={colour} value={value} />
      ))}
    </Progress.Root>
  );
}
