import { Badge, Group, Progress, Text } from '@mantine/core';
import { isUnderWay, type Job } from '@shared/jobs/job';

const COLOURS: Record<Job['state'], string> = {
  queued: 'gray',
  running: 'blue',
  succeeded: 'teal',
  failed: 'red',
  cancelled: 'gray',
  interrupted: 'orange',
};

export function JobBadge({ job }: { job: Job }) {
  return (
    <Badge color={COLOURS[job.state]} flex="none">
      {job.cancelling && isUnderWay(job) ? 'cancelling' : job.state}
    </Badge>
  );
}

/** The step under way and how far it is, or how the job ended, on one line. */
export function JobStep({ job: { title, message, percent } }: { job: Job }) {
  return (
    <Group gap="xs" wrap="nowrap" miw={0} w="100%">
      {percent !== undefined && <Progress aria-label={title} size="sm" w={80} flex="none" value={percent} />}
      <Text size="sm" c="dimmed" truncate title={message}>
        {message}
      </Text>
    </Group>
  );
}

export const starterOf = ({ user, from }: Job) => (from === 'cli' ? 'command line' : user);

export function durationOf({ created, ended }: Job): string {
  if (!ended) return '';
  const seconds = Math.max(0, Date.parse(ended) - Date.parse(created)) / 1000;
  return seconds < 60 ? `${seconds.toFixed(1)} s` : `${Math.floor(seconds / 60)} min ${Math.floor(seconds % 60)} s`;
}
