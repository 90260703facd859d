import { Table, Text } from '@mantine/core';
import type { FolderContents } from '@shared/folders/folder';
import { someNames } from '@shared/text/name-lists';
import { formatCount } from '../../ui/format';
import { SectionCard } from '../../ui/section-card';
import { FileLink } from './file-link';

const SHOWN = 500;

/** All but the configurations themselves, with the devices that read each. */
export function FilesCard({ contents: { configurations, leftOut, files } }: { contents: FolderContents }) {
  const own = new Set([...configurations.map(({ path }) => path), ...leftOut]);
  const shared = files
    .filter(({ path }) => !own.has(path))
    .sort((a, b) => Number(!a.devices.length) - Number(!b.devices.length));
  if (shared.length === 0) return null;
  return (
    <SectionCard
      flush
      title={`Shared files (${formatCount(shared.length)})`}
      aside={
        shared.length > SHOWN && (
          <Text size="xs" c="dimmed">
            The first {SHOWN}
          </Text>
        )
      }
    >
      <Table fz="sm">
        <Table.Thead>
          <Table.Tr>
            <Table.Th w="40%">File</Table.Th>
            <Table.Th>Read by</Table.Th>
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {shared.slice(0, SHOWN).map(({ path, isText, devices }) => (
            <Table.Tr key={path}>
              <Table.Td>
                {isText ? (
                  <FileLink path={path} />
                ) : (
                  <Text span className="mono" fz="xs">
                    {path}
                  </Text>
                )}
              </Table.Td>
              <Table.Td c={devices.length > 0 ? undefined : 'dimmed'}>{someNames(devices) || 'No device'}</Table.Td>
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
    </SectionCard>
  );
}
