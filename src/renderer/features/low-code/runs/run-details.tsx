import { Button, Group, Stack, Text, Title } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import type { TaskRun } from '@shared/low-code/code-items';
import { api, urlOf } from '../../../api/client';
import { refresh } from '../../../api/queries';
import { ErrorAlert } from '../../../ui/error-alert';
import { formatCount } from '../../../ui/format';
import { JsonTree } from '../../../ui/json-tree';
import { LogLines } from '../../../ui/logs/log-lines';
import { Remote } from '../../../ui/remote';
import { attempt } from '../../../ui/toasts';
import { RunBadge } from './run-badge';

const LOG_POLL_MS = 400;
const CAUSES: Record<TaskRun['trigger'], string> = {
  manual: 'by hand',
  api: 'over HTTP',
  schedule: 'by its schedule',
  topic: 'by a message',
  alert: 'by an alert',
};

const isActive = (run?: TaskRun) => run?.status === 'running' || run?.status === 'waiting';

export function RunDetails({ id }: { id: string }) {
  const params = { id };
  const query = useQuery({
    queryKey: [urlOf('GET taskruns/:id', { params })],
    queryFn: () => api('GET taskruns/:id', { params }),
    refetchInterval: ({ state }) => isActive(state.data) && LOG_POLL_MS,
  });
  const cancel = () => attempt(() => api('POST taskruns/:id/cancel', { params }).then(() => refresh('taskruns')));
  return (
    <Stack gap="xs" flex={1} miw={0} role="group" aria-label="Run">
      <Remote query={query}>
        {(run) => (
          <>
            <Group gap="xs" mih={30}>
              <RunBadge status={run.status} />
              <Text size="sm" c="dimmed" flex={1}>
                Started {CAUSES[run.trigger]}
                {['manual', 'api'].includes(run.trigger) && `, by ${run.user}`}
                {run.durationMs !== undefined && `; took ${formatCount(Math.round(run.durationMs))} ms`}
              </Text>
              {isActive(run) && (
                <Button variant="default" onClick={cancel}>
                  Cancel the run
                </Button>
              )}
            </Group>
            {run.error && <ErrorAlert prefix="" error={run.error} />}
            {Object.keys(run.params).length > 0 && <JsonTree name="parameters" value={run.params} />}
            {run.result !== undefined && <JsonTree name="result" value={run.result} openDepth={2} />}
            <Title order={3}>Log</Title>
            {run.logs.length > 0 ? (
              <LogLines lines={run.logs} maxHeight={320} />
            ) : (
              <Text size="sm" c="dimmed">
                Nothing was logged.
              </Text>
            )}
          </>
        )}
      </Remote>
    </Stack>
  );
}
