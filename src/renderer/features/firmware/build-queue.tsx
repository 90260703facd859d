import { Badge, Button, Group, Stack, Text } from '@mantine/core';
import { Suspense, useState } from 'react';
import type { Build } from '@shared/firmware/build';
import { isUnderWay, JOBS_TOPIC } from '@shared/jobs/job';
import { useApi } from '../../api/queries';
import { attempt } from '../../ui/toasts';
import { cancelJob, JobDialog } from '../jobs';

const COLOURS: Partial<Record<Build['state'], string>> = { queued: 'gray', running: 'blue', failed: 'red' };

/** Builds under way, and each device's latest build if that failed. */
export function BuildQueue() {
  const { data: builds = [] } = useApi('GET builds', { live: JOBS_TOPIC });
  const [opened, open] = useState<string>();
  const isLatest = (build: Build) => build === builds.find(({ device }) => device === build.device);
  const shown = builds.filter((build) => isUnderWay(build) || (build.state === 'failed' && isLatest(build))).reverse();
  return (
    <>
      {shown.length > 0 && (
        <Stack
          component="section"
          aria-label="Build queue"
          gap={4}
          px="lg"
          py="xs"
          mah={180}
          flex="none"
          bg="var(--surface-sunken)"
          style={{ overflowY: 'auto', borderBottom: 'var(--hairline)' }}
        >
          {shown.map((build) => (
            <Group key={build.id} gap="xs" wrap="nowrap">
              <Badge color={COLOURS[build.state]} flex="none">
                {build.state}
              </Badge>
              <Text size="sm" fw={500}>
                {build.device}
              </Text>
              <Text size="sm" c="dimmed" flex={1} truncate>
                {build.failure?.message ?? build.version}
              </Text>
              <Button variant="subtle" flex="none" onClick={() => open(build.id)}>
                Log
              </Button>
              {isUnderWay(build) && (
                <Button variant="subtle" flex="none" color="gray" onClick={() => attempt(() => cancelJob(build.id))}>
                  Cancel
                </Button>
              )}
            </Group>
          ))}
        </Stack>
      )}
      <Suspense>
        {opened && <JobDialog key={opened} id={opened} onOpen={open} onClose={() => open(undefined)} />}
      </Suspense>
    </>
  );
}
