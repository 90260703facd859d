import { Button, FileButton, Group, Stack, Table, Text } from '@mantine/core';
import { IconArrowBackUp, IconDownload, IconTrash } from '@tabler/icons-react';
import { useRef } from 'react';
import type { Backup } from '@shared/api/routes/backups';
import { api, download } from '../../api/client';
import { refresh, useApi } from '../../api/queries';
import { confirmDelete } from '../../ui/confirm';
import { ErrorAlert } from '../../ui/error-alert';
import { formatBytes, formatDate } from '../../ui/format';
import { IconButton } from '../../ui/icon-button';
import { Remote } from '../../ui/remote';
import { useSubmit } from '../../ui/use-submit';
import { restoreBackup } from './restore-backup';

export default function BackupsPanel() {
  const backups = useApi('GET backups');
  const work = useSubmit({ mutationFn: (run: () => Promise<unknown>) => run(), onSuccess: () => refresh('backups') });
  const forgetChoice = useRef<() => void>(null);
  function restoreFile(file: File | null) {
    if (file) work.mutate(() => restoreBackup(file.name, () => api('POST restore', { body: file })));
    forgetChoice.current?.();
  }
  const row = ({ id, size, created }: Backup) => {
    const params = { name: id };
    const button = (label: string, icon: typeof IconTrash, run: () => Promise<unknown>) => (
      <IconButton label={`${label} ${id}`} icon={icon} disabled={work.isPending} onClick={() => work.mutate(run)} />
    );
    return (
      <Table.Tr key={id}>
        <Table.Td className="mono" style={{ overflowWrap: 'anywhere' }}>
          {id}
        </Table.Td>
        <Table.Td visibleFrom="sm">{formatDate(created)}</Table.Td>
        <Table.Td>{formatBytes(size)}</Table.Td>
        <Table.Td>
          <Group gap={2} justify="flex-end" wrap="nowrap">
            {button('Download', IconDownload, () => download('GET backups/:name', { params }))}
            {button('Restore', IconArrowBackUp, () =>
              restoreBackup(id, () => api('POST backups/:name/restore', { params })),
            )}
            {button(
              'Delete',
              IconTrash,
              async () => (await confirmDelete(id)) && api('POST backups/:name/delete', { params }),
            )}
          </Group>
        </Table.Td>
      </Table.Tr>
    );
  };

  return (
    <Stack>
      <Text size="sm" c="dimmed">
        A backup is one file with all records, files, firmware and telemetry. It holds Wi-Fi passwords, so keep it safe.
        Download a copy: those listed here are on the same disk as the data.
      </Text>
      <Group gap="xs">
        <Button loading={work.isPending} onClick={() => work.mutate(() => api('POST backups'))}>
          Back up now
        </Button>
        <FileButton onChange={restoreFile} resetRef={forgetChoice}>
          {(props) => (
            <Button variant="default" disabled={work.isPending} {...props}>
              Restore from a file
            </Button>
          )}
        </FileButton>
      </Group>
      {work.error && <ErrorAlert error={work.error} />}
      <Remote query={backups}>
        {(list) =>
          list.length === 0 ? (
            <Text size="sm">No backups yet.</Text>
          ) : (
            <Table fz="sm" aria-label="Backups">
              <Table.Tbody>{list.map(row)}</Table.Tbody>
            </Table>
          )
        }
      </Remote>
    </Stack>
  );
}
