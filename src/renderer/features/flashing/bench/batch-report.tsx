import { Button, Group, Stack, Table, Text, Title } from '@mantine/core';
import { IconDownload, IconQrcode } from '@tabler/icons-react';
import { tallyOf } from '@shared/flasher/batch-tally';
import { download } from '../../../api/client';
import { useList } from '../../../api/queries';
import { formatDate } from '../../../ui/format';
import { Remote } from '../../../ui/remote';
import { attempt } from '../../../ui/toasts';
import { openLabels } from '../../labels';
import { FlashOutcome } from '../log/flash-outcome';
import { startNewBatch, useBatch } from './batch';
import { OperatorQuestion } from './operator-question';

export function BatchReport() {
  const id = useBatch((batch) => batch.id);
  const search = `batch:${id}`;
  const query = useList('flashes', { search, all: true });
  const flashes = query.data?.items ?? [];
  const written = flashes.flatMap(({ device, result }) => (result === 'written' && device) || []);
  return (
    <Stack component="section" aria-label="Report" gap="xs">
      <Group gap="xs">
        <Title order={2}>Report</Title>
        <Text size="sm" c="dimmed" flex={1}>
          {tallyOf(flashes)}
        </Text>
        <Button variant="default" disabled={flashes.length === 0} onClick={startNewBatch}>
          New batch
        </Button>
        <Button
          variant="default"
          leftSection={<IconQrcode size={16} />}
          disabled={written.length === 0}
          onClick={() => openLabels(written)}
        >
          Print labels
        </Button>
        <Button
          variant="default"
          leftSection={<IconDownload size={16} />}
          disabled={flashes.length === 0}
          onClick={() =>
            attempt(() => download('GET records/:entity/export', { params: { entity: 'flashes' }, query: { search } }))
          }
        >
          Export CSV
        </Button>
      </Group>
      {flashes.map(
        ({ id: flash, device, check }) =>
          check === 'waiting' && device && <OperatorQuestion key={flash} device={device} />,
      )}
      <Remote query={query}>
        {() =>
          flashes.length === 0 ? (
            <Text size="sm" c="dimmed">
              Each board of this batch is listed here once it is flashed.
            </Text>
          ) : (
            <Table.ScrollContainer minWidth={760} type="native" tabIndex={0}>
              <Table fz="sm" layout="fixed">
                <Table.Thead>
                  <Table.Tr>
                    <Table.Th w={160}>When</Table.Th>
                    <Table.Th w={130}>Device</Table.Th>
                    <Table.Th w={160}>Board</Table.Th>
                    <Table.Th w={50}>Try</Table.Th>
                    <Table.Th w={70}>Time</Table.Th>
                    <Table.Th>Result</Table.Th>
                  </Table.Tr>
                </Table.Thead>
                <Table.Tbody>
                  {flashes.map((flash) => (
                    <Table.Tr key={flash.id}>
                      <Table.Td>{formatDate(flash.created)}</Table.Td>
                      <Table.Td>{flash.device}</Table.Td>
                      <Table.Td className="mono">{flash.mac ?? flash.port}</Table.Td>
                      <Table.Td>{flash.attempt}</Table.Td>
                      <Table.Td>{flash.seconds.toFixed(1)} s</Table.Td>
                      <Table.Td>
                        <FlashOutcome flash={flash} />
                      </Table.Td>
                    </Table.Tr>
                  ))}
                </Table.Tbody>
              </Table>
            </Table.ScrollContainer>
          )
        }
      </Remote>
    </Stack>
  );
}
