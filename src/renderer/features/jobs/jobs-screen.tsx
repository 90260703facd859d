import { Button, Group, Text } from '@mantine/core';
import { describeEntity } from '@shared/entities/describe';
import { cancellersOf, isUnderWay, jobEntity, type Job } from '@shared/jobs/job';
import { DataView } from '../../data-view/data-view';
import type { Column } from '../../data-view/data-view-options';
import { formatDate } from '../../ui/format';
import { OnlyFor } from '../../ui/only-for';
import { SimulatedBadge } from '../../ui/simulated-badge';
import { attempt } from '../../ui/toasts';
import { useUrlParams } from '../../ui/url-params';
import { cancelJob } from './follow-job';
import JobDialog from './job-dialog';
import { durationOf, JobBadge, JobStep } from './job-status';

const entity = describeEntity(jobEntity);

const columns: Column<Job>[] = [
  {
    field: 'title',
    label: 'Job',
    render: ({ title, simulated }) => (
      <Group gap={6} wrap="nowrap" miw={0}>
        <Text size="sm" truncate title={title}>
          {title}
        </Text>
        {simulated && <SimulatedBadge />}
      </Group>
    ),
  },
  { field: 'state', width: 115, render: (job) => <JobBadge job={job} /> },
  { field: 'message', label: 'Progress', sortable: false, render: (job) => <JobStep job={job} /> },
  { field: 'created', label: 'Started', width: 165, render: ({ created }) => formatDate(created) },
  { field: 'ended', label: 'Took', width: 100, sortable: false, render: durationOf },
];

export default function JobsScreen() {
  const [params, change] = useUrlParams();
  const opened = params.get('job');
  const open = (job?: string) => change({ job });
  return (
    <>
      <DataView<Job>
        entity={entity}
        source="jobs"
        readOnly
        transfers={[]}
        views={['list']}
        columns={columns}
        onOpen={({ id }) => open(id)}
        itemButtons={(job) =>
          isUnderWay(job) && (
            <OnlyFor access={cancellersOf(job)}>
              <Button
                variant="subtle"
                color="gray"
                size="compact-sm"
                aria-label={`Cancel ${job.title}`}
                disabled={job.cancelling}
                onClick={() => attempt(() => cancelJob(job.id))}
              >
                Cancel
              </Button>
            </OnlyFor>
          )
        }
        emptyHint="Builds, flashes, batches, updates and kit imports are listed here. Choose Upload on a device to start one."
      />
      {opened && <JobDialog key={opened} id={opened} onOpen={open} onClose={() => open()} />}
    </>
  );
}
