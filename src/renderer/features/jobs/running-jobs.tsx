import { Button, Loader, Text, Tooltip } from '@mantine/core';
import { Link } from 'react-router';
import { JOBS_TOPIC } from '@shared/jobs/job';
import { useApi } from '../../api/queries';
import { plural } from '../../ui/format';
import { jobLink, JOBS_PATH } from './paths';

const NAMED_JOBS = 5;

/** In the top bar while work is under way. A job's parts are not counted beside it. */
export function RunningJobs() {
  const all = useApi('GET jobs/under-way', { live: JOBS_TOPIC }).data ?? [];
  const ids = new Set(all.map(({ id }) => id));
  const jobs = all.filter(({ parent }) => !parent || !ids.has(parent));
  if (jobs.length === 0) return null;
  const lines = jobs.slice(0, NAMED_JOBS).map(({ id, title, message }) => <div key={id}>{`${title}: ${message}`}</div>);
  return (
    <Tooltip label={lines} multiline maw={420}>
      <Button
        component={Link}
        to={jobs.length === 1 ? jobLink(jobs[0]!.id) : JOBS_PATH}
        variant="subtle"
        color="gray"
        fw={400}
        px={8}
        aria-label={`${plural(jobs.length, 'job')} under way`}
      >
        <Loader size={12} />
        <Text span inherit ml={6} visibleFrom="sm">
          {plural(jobs.length, 'job')}
        </Text>
      </Button>
    </Tooltip>
  );
}
