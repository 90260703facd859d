import { Badge, Button, Group, Modal, Stack, Text } from '@mantine/core';
import { useEffect, useState } from 'react';
import { isUpdating, type OtaUpdate } from '@shared/firmware/build';
import { JOBS_TOPIC } from '@shared/jobs/job';
import { api } from '../../api/client';
import { refresh, useApi } from '../../api/queries';
import { plural } from '../../ui/format';
import { SimulatedBadge } from '../../ui/simulated-badge';
import { attempt } from '../../ui/toasts';
import { useSubmit } from '../../ui/use-submit';
import { closeDialogs, type OtaRequest } from '../firmware';
import { LogView } from '../../ui/logs/log-view';
import { Problem } from '../../ui/problem';

const COLOURS: Partial<Record<OtaUpdate['state'], string>> = { done: 'teal', failed: 'red', cancelled: 'gray' };

export default function OtaModal({ devices, firmware }: OtaRequest) {
  const { data: all = [] } = useApi('GET ota', { live: JOBS_TOPIC });
  const fleet = useApi('GET fleet').data?.devices ?? [];
  const simulating = new Set(fleet.filter(({ simulated }) => simulated).map(({ name }) => name));
  const [logOf, showLogOf] = useState<string>();
  const {
    mutate: start,
    isSuccess: started,
    isPending,
    error,
  } = useSubmit({
    mutationFn: (names: string[]) => api('POST ota', { body: { devices: names, firmware } }).then(() => refresh('ota')),
  });
  useEffect(() => {
    if (firmware) start(devices);
  }, [firmware, devices, start]);

  // The outcome of an earlier update would read as this one's.
  const updates = all.filter((update) => devices.includes(update.device) && (started || isUpdating(update)));
  const updateOf = (name: string) => updates.find(({ device }) => device === name);
  const isRunning = updates.some(isUpdating);
  const remaining = devices.filter((device) => updateOf(device)?.state !== 'done');

  return (
    <Modal opened centered size="lg" title="Update over the air" onClose={closeDialogs}>
      <Stack gap="sm">
        <Text size="sm" c="dimmed">
          An update is done once the device reports the build that was sent. It goes on if you close this.
        </Text>
        {error && <Problem message={error.message} />}
        <Stack gap="xs" mah={380} style={{ overflowY: 'auto' }}>
          {devices.map((device) => {
            const update = updateOf(device);
            return (
              <Stack key={device} gap={4} flex="none">
                <Group gap="xs" wrap="nowrap" align="baseline">
                  <Badge flex="none" w={84} color={update ? (COLOURS[update.state] ?? 'blue') : 'gray'}>
                    {update?.state ?? 'ready'}
                  </Badge>
                  <Text size="sm" fw={500}>
                    {device}
                  </Text>
                  {(update?.simulated ?? simulating.has(device)) && <SimulatedBadge />}
                  <Text size="sm" c="dimmed" flex={1} style={{ overflowWrap: 'anywhere' }}>
                    {update?.message}
                  </Text>
                  {!!update?.log.length && (
                    <Button
                      variant="subtle"
                      flex="none"
                      onClick={() => showLogOf(logOf === device ? undefined : device)}
                    >
                      Log
                    </Button>
                  )}
                </Group>
                {update && logOf === device && <LogView label={`Log of ${device}`} lines={update.log} height={160} />}
              </Stack>
            );
          })}
        </Stack>
        <Group justify="flex-end">
          {isRunning ? (
            <Button variant="default" onClick={() => attempt(() => api('POST ota/cancel', { body: { devices } }))}>
              Cancel
            </Button>
          ) : remaining.length > 0 ? (
            <Button loading={isPending} onClick={() => start(remaining)}>
              {started ? 'Try again' : `Update ${plural(devices.length, 'device')}`}
            </Button>
          ) : (
            <Button onClick={closeDialogs}>Done</Button>
          )}
        </Group>
      </Stack>
    </Modal>
  );
}
