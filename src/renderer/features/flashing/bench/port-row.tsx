import { Box, Button, Group, Select, Text } from '@mantine/core';
import { IconWifi } from '@tabler/icons-react';
import type { PortInfo } from '@shared/flasher/port';
import { isBusy, type PortJob } from '@shared/flasher/station-contract';
import { IconButton } from '../../../ui/icon-button';
import { attempt } from '../../../ui/toasts';
import { openWifi } from '../../firmware';
import { JobProgress } from '../ports/job-progress';
import { PortName } from '../ports/port-name';
import { cancelPort, changePortState, flashPort, useBatch } from './batch';
import { NameQuestion } from './name-question';
import { PortMenu } from './port-menu';

export function PortRow({ port, job, devices }: { port: PortInfo; job?: PortJob; devices: string[] }) {
  const { path } = port;
  const portStates = useBatch((batch) => batch.portStates);
  const namesBoards = useBatch((batch) => batch.namesBoards);
  const { device, problem } = portStates[path] ?? {};
  const busy = isBusy(job);
  // Two boards with one identity would push each other off the broker.
  const taken = new Set(Object.values(portStates).map((portState) => portState.device));

  function status() {
    if (job?.asksName) return <NameQuestion job={job} />;
    if (job && isBusy(job)) return <JobProgress job={job} />;
    const failure = problem ?? (job?.failure && `${job.failure.message} ${job.failure.hint ?? ''}`);
    const warnings = job?.result?.warnings ?? [];
    return (
      <Text size="sm" c={failure ? 'red' : warnings.length > 0 ? 'orange' : job ? 'teal' : 'dimmed'}>
        {failure ?? [job?.naming && `${job.device}:`, job?.message ?? 'Ready', ...warnings].filter(Boolean).join(' ')}
      </Text>
    );
  }

  return (
    <Group role="group" aria-label={path} gap="sm" py={8} mih={56} style={{ borderTop: 'var(--hairline)' }}>
      <Box flex="0 1 270px">
        <PortName port={port} />
      </Box>
      <Select
        size="xs"
        w={150}
        aria-label={`Device on ${path}`}
        placeholder={namesBoards ? (job?.naming && job.device) || 'A new device' : 'Device'}
        searchable
        clearable
        limit={100}
        readOnly={busy}
        data={devices.filter((name) => name === device || !taken.has(name))}
        value={device ?? null}
        onChange={(name) => changePortState(path, { device: name ?? undefined, problem: undefined })}
      />
      <Box flex="1 1 220px">{status()}</Box>
      <Group gap={4} wrap="nowrap">
        <Button
          variant={busy ? 'default' : 'light'}
          w={76}
          onClick={() => attempt(() => (busy ? cancelPort(path) : flashPort(path)))}
        >
          {busy ? 'Cancel' : 'Flash'}
        </Button>
        <IconButton label="Set Wi-Fi" icon={IconWifi} disabled={busy} onClick={() => openWifi(path)} />
        <PortMenu port={path} busy={busy} />
      </Group>
    </Group>
  );
}
