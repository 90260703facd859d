import { Button, Text } from '@mantine/core';
import { flashMessages } from '@shared/flasher/flash-error';
import { SIMULATED_PREFIX } from '@shared/flasher/simulated-board';
import type { PortJob } from '@shared/flasher/station-contract';
import { attempt } from '../../../ui/toasts';
import { JobProgress } from '../ports/job-progress';
import { Problem } from '../../../ui/problem';
import { tellStation } from '../station/station-client';
import { Stage } from './stage';

export function WriteStage({ job, unnumbered, onRetry }: { job: PortJob; unnumbered?: boolean; onRetry(): void }) {
  const { port, failure, board } = job;
  const isSimulated = port.startsWith(SIMULATED_PREFIX);
  const button = failure ? (
    <Button onClick={onRetry}>Try again</Button>
  ) : (
    <Button variant="default" onClick={() => attempt(() => tellStation({ type: 'cancel', port }))}>
      Cancel
    </Button>
  );
  return (
    <Stage
      unnumbered={unnumbered}
      step={unnumbered && !job.firmware ? 1 : 3}
      title={isSimulated ? 'Write to the simulated board' : 'Write'}
      failed={!!failure}
      buttons={button}
    >
      {failure ? (
        <Problem {...failure} color={failure.code === 'cancelled' ? 'gray' : 'red'} />
      ) : (
        <>
          <Text size="sm">Do not unplug the device.</Text>
          <JobProgress job={job} />
          {job.state === 'initializing' && !isSimulated && (
            <Problem
              color="blue"
              message={flashMessages.holdBoot}
              hint="Most boards need no help. Let go once the writing starts."
            />
          )}
        </>
      )}
      {board && (
        <Text size="xs" c="dimmed" className="mono">
          {board.chip} · {board.mac} · {port}
        </Text>
      )}
    </Stage>
  );
}
