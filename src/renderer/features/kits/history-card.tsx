import { Badge, Group, Table } from '@mantine/core';
import { type KitEntry } from '@shared/kits/kit';
import { capitalise } from '@shared/text/capitalise';
import { someNames } from '@shared/text/name-lists';
import { formatBytes, formatDate } from '../../ui/format';
import { SectionCard } from '../../ui/section-card';

const SHOWN = 50;

export function HistoryCard({ entries }: { entries: KitEntry[] }) {
  return (
    <SectionCard title="History" flush>
      <Table fz="sm">
        <Table.Thead>
          <Table.Tr>
            <Table.Th>When</Table.Th>
            <Table.Th>Kit</Table.Th>
            <Table.Th>Devices</Table.Th>
            <Table.Th visibleFrom="md">By</Table.Th>
            <Table.Th visibleFrom="sm">Size</Table.Th>
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {entries.slice(0, SHOWN).map(({ id, at, kind, direction, computer, devices, user, bytes, encrypted }) => (
            <Table.Tr key={id}>
              <Table.Td>{formatDate(at)}</Table.Td>
              <Table.Td>
                <Group gap={6} style={{ overflowWrap: 'anywhere' }}>
                  {capitalise(kind)} kit {direction === 'exported' ? 'made here' : `from ${computer}`}
                  {encrypted && <Badge color="gray">Encrypted</Badge>}
                </Group>
              </Table.Td>
              <Table.Td>{someNames(devices, 4)}</Table.Td>
              <Table.Td visibleFrom="md">{user}</Table.Td>
              <Table.Td visibleFrom="sm">{formatBytes(bytes)}</Table.Td>
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
    </SectionCard>
  );
}
