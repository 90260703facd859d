import { Anchor, Button, Group, Modal, Progress, Stack, Text } from '@mantine/core';
import { useEffect, useState } from 'react';
import { cancellersOf, isUnderWay, JOBS_TOPIC, type Job } from '@shared/jobs/job';
import { api } from '../../api/client';
import { useApi } from '../../api/queries';
import { ErrorAlert } from '../../ui/error-alert';
import { formatDate, plural } from '../../ui/format';
import { Loading } from '../../ui/loading';
import { LogView } from '../../ui/logs/log-view';
import { OnlyFor } from '../../ui/only-for';
import { SimulatedBadge } from '../../ui/simulated-badge';
import { attempt } from '../../ui/toasts';
import { cancelJob, changesOf } from './follow-job';
import { durationOf, JobBadge, JobStep, starterOf } from './job-status';

const SHOWN_PARTS = 50;

/** It goes on listening after the end, since a batch runs again for its next board. */
function useJob(id: string) {
  const [followed, setFollowed] = useState<{ job?: Job; lines: string[]; error?: unknown }>({ lines: [] });
  useEffect(() => {
    const leaving = new AbortController();
    const { signal } = leaving;
    async function follow() {
      let [from, lines] = [0, [] as string[]];
      for await (const _ of changesOf(id, signal)) {
        try {
          const job = await api('GET jobs/:id', { params: { id }, signal });
          const log = await api('GET jobs/:id/log', { params: { id }, query: { from }, signal });
          [from, lines] = [log.next, [...lines, ...log.lines]];
          setFollowed({ job, lines });
        } catch (error) {
          signal.throwIfAborted();
          setFollowed((before) => ({ ...before, error }));
        }
      }
    }
    // It ends only by leaving.
    follow().catch(() => {});
    return () => leaving.abort();
  }, [id]);
  return followed;
}

interface Props {
  id: string;
  onOpen(id: string): void;
  onClose(): void;
}

export default function JobDialog({ id, onOpen, onClose }: Props) {
  const { job, lines, error } = useJob(id);
  const query = { search: `parent:${id}`, itemsPerPage: SHOWN_PARTS };
  const parts = useApi('GET jobs', { query, live: JOBS_TOPIC }).data;
  const link = (to: string, text: string) => (
    <Anchor component="button" size="sm" ta="left" onClick={() => onOpen(to)}>
      {text}
    </Anchor>
  );
  return (
    <Modal opened size="xl" title={job?.title ?? 'Job'} onClose={onClose}>
      <Stack gap="sm">
        {error !== undefined && <ErrorAlert error={error} />}
        {!job && error === undefined && <Loading />}
        {job && (
          <>
            <Group gap="xs">
              <JobBadge job={job} />
              {job.simulated && <SimulatedBadge />}
              <Text size="sm" c="dimmed" flex={1} miw={200}>
                {[
                  `Started ${formatDate(job.created)} by ${starterOf(job)}`,
                  job.ended && `took ${durationOf(job)}`,
                  job.resumed && `resumed after ${plural(job.resumed, 'restart')}`,
                ]
                  .filter(Boolean)
                  .join(', ')}
              </Text>
              {job.parent && link(job.parent, 'Part of another job')}
              {isUnderWay(job) && (
                <OnlyFor access={cancellersOf(job)}>
                  <Button variant="default" disabled={job.cancelling} onClick={() => attempt(() => cancelJob(id))}>
                    Cancel the job
                  </Button>
                </OnlyFor>
              )}
            </Group>
            <Text size="sm" role="status" style={{ overflowWrap: 'anywhere' }}>
              {job.message}
            </Text>
            {job.state === 'running' && (
              <Progress
                aria-label={job.title}
                size="sm"
                value={job.percent ?? 100}
                animated={job.percent === undefined}
              />
            )}
            {!!parts?.total && (
              <Stack component="section" aria-label="Its parts" gap={4}>
                {parts.items.map((part) => (
                  <Group key={part.id} gap="xs" wrap="nowrap">
                    <Group w={100} flex="none">
                      <JobBadge job={part} />
                    </Group>
                    <Group flex="0 0 40%">{link(part.id, part.title)}</Group>
                    <JobStep job={part} />
                  </Group>
                ))}
                {parts.total > SHOWN_PARTS && (
                  <Text size="sm" c="dimmed">
                    {plural(parts.total - SHOWN_PARTS, 'earlier part')} not shown.
                  </Text>
                )}
              </Stack>
            )}
            {(lines.length > 0 || !parts?.total) && (
              <LogView label="Log" lines={lines} height={320} empty="Nothing in the log." />
            )}
          </>
        )}
      </Stack>
    </Modal>
  );
}
