import { Button, Group, Modal, Stack, Table, Text } from '@mantine/core';
import { IconDownload } from '@tabler/icons-react';
import { firmwareLabel, type Firmware } from '@shared/entities/firmware';
import { hexAddress } from '@shared/flasher/protocol';
import { download } from '../../api/client';
import { useApi } from '../../api/queries';
import { useCan } from '../../api/use-can';
import { formatBytes, formatDate } from '../../ui/format';
import { IconButton } from '../../ui/icon-button';
import { Remote } from '../../ui/remote';
import { TableHead } from '../../ui/table-head';
import { attempt } from '../../ui/toasts';

const BUILD_FILES = { ota: 'OTA image', yaml: 'YAML', log: 'Build log' };

type Build = Firmware['builds'][number];
const buildLabel = ({ chipFamily, serialType }: Build) => chipFamily + (serialType ? ` (${serialType})` : '');

/** A firmware's manifest, with each of its files to download. */
export function FirmwareDialog({ id, onClose }: { id: string; onClose(): void }) {
  const query = useApi('GET firmwares/:id', { params: { id } });
  const isAdmin = useCan('admin');
  const save = (file: string, build?: Build) =>
    attempt(() =>
      download('GET firmwares/:id/:file', {
        params: { id, file },
        query: { chip: build?.chipFamily, serialType: build?.serialType },
      }),
    );
  const button = (label: string, file: string, build?: Build) => (
    <Button key={label} variant="default" leftSection={<IconDownload size={14} />} onClick={() => save(file, build)}>
      {label}
    </Button>
  );
  return (
    <Modal opened size="lg" title={query.data ? firmwareLabel(query.data) : 'Firmware'} onClose={onClose}>
      <Remote query={query}>
        {({ builds, hash, source, version, created, attachments, elf, stampedFrom }) => (
          <Stack gap="sm">
            <Text size="sm" c="dimmed" style={{ overflowWrap: 'anywhere' }}>
              {stampedFrom
                ? `Stamped from the image ${stampedFrom}`
                : attachments
                  ? `Built by ESPHome ${version}`
                  : 'Added'}{' '}
              on {formatDate(created)}
              {source === 'image' && '. It is stamped for a device when that is flashed or updated.'}
              <br />
              SHA-256 <span className="mono">{hash}</span>
            </Text>
            <Table fz="sm" verticalSpacing={4}>
              <TableHead headings={['Chip', 'Offset', 'Part', 'Size', 'File']} />
              <Table.Tbody>
                {builds.flatMap((build, at) =>
                  build.parts.map((part) => (
                    <Table.Tr key={`${at} ${part.offset}`}>
                      <Table.Td>{buildLabel(build)}</Table.Td>
                      <Table.Td className="mono">{hexAddress(part.offset)}</Table.Td>
                      <Table.Td className="mono" style={{ overflowWrap: 'anywhere' }}>
                        {part.path}
                      </Table.Td>
                      <Table.Td>{formatBytes(part.size)}</Table.Td>
                      <Table.Td>
                        <IconButton
                          label={`Download ${part.path}`}
                          icon={IconDownload}
                          onClick={() => save(`parts/${part.sha256}`)}
                        />
                      </Table.Td>
                    </Table.Tr>
                  )),
                )}
              </Table.Tbody>
            </Table>
            <Group gap="xs">
              {button('Manifest', 'manifest')}
              {builds.map(
                (build) => build.parts.length > 1 && button(`Merged ${buildLabel(build)} image`, 'factory', build),
              )}
              {elf && button('ELF', 'elf')}
              {attachments &&
                Object.entries(BUILD_FILES)
                  .filter(([file]) => isAdmin || file !== 'yaml')
                  .map(([file, label]) => button(label, file))}
            </Group>
          </Stack>
        )}
      </Remote>
    </Modal>
  );
}
