import { Badge, Button, Group, Stack, Table, Text } from '@mantine/core';
import { IconSchema } from '@tabler/icons-react';
import { memo, type ReactNode } from 'react';
import { useNavigate } from 'react-router';
import type { FolderConfiguration, FolderContents } from '@shared/folders/folder';
import { DeviceLink } from '../../ui/device-link';
import { formatCount } from '../../ui/format';
import { IconButton } from '../../ui/icon-button';
import { SectionCard } from '../../ui/section-card';
import { TableHead } from '../../ui/table-head';
import { definitionEditorPath } from '../definitions';
import { FirmwareVersion, PresenceBadge } from '../devices';
import { FileLink } from './file-link';

const STATES = {
  ready: ['teal', 'Accepted'],
  resolving: ['gray', 'Checking'],
  unchecked: ['gray', 'Not checked'],
  problem: ['red', 'Problem'],
} as const;

const problemsFirst = (a: FolderConfiguration, b: FolderConfiguration) =>
  Number(b.state === 'problem') - Number(a.state === 'problem');

const Row = memo(function Row({ configuration }: { configuration: FolderConfiguration }) {
  const { path, definition, hostname, devices, state, cause } = configuration;
  const navigate = useNavigate();
  const each = (show: (device: (typeof devices)[number]) => ReactNode) => (
    <Table.Td>
      <Stack gap={4} align="start">
        {devices.map((device) => (
          <Group key={device.name} h={22}>
            {show(device)}
          </Group>
        ))}
      </Stack>
    </Table.Td>
  );
  return (
    <Table.Tr style={{ verticalAlign: 'top' }}>
      <Table.Td>
        <FileLink path={path} />
      </Table.Td>
      <Table.Td className="mono">{hostname}</Table.Td>
      {each(({ name }) => (
        <DeviceLink name={name} />
      ))}
      {each(({ presence }) => (
        <PresenceBadge presence={presence} />
      ))}
      {each((device) => (
        <FirmwareVersion {...device} />
      ))}
      <Table.Td w="34%">
        <Badge color={STATES[state][0]}>{STATES[state][1]}</Badge>
        {cause && state !== 'unchecked' && (
          <Text size="xs" mt={4} style={{ whiteSpace: 'pre-wrap', overflowWrap: 'anywhere' }}>
            {cause}
          </Text>
        )}
      </Table.Td>
      <Table.Td py={4}>
        <IconButton
          label={`Wiring of ${definition}`}
          icon={IconSchema}
          onClick={() => navigate(definitionEditorPath(definition))}
        />
      </Table.Td>
    </Table.Tr>
  );
});

export function ConfigurationsCard({ contents, onTakeIn }: { contents: FolderContents; onTakeIn(path: string): void }) {
  const { configurations, leftOut } = contents;
  const waiting = configurations.filter(({ state }) => state === 'resolving').length;
  const note =
    waiting > 0
      ? `ESPHome has ${formatCount(waiting)} still to check`
      : configurations.find(({ state }) => state === 'unchecked')?.cause;
  return (
    <SectionCard
      flush
      title={`Configurations (${formatCount(configurations.length)})`}
      aside={
        <Text size="xs" c="dimmed">
          {note}
        </Text>
      }
    >
      <Table.ScrollContainer minWidth={820} type="native" tabIndex={0}>
        <Table fz="sm">
          <TableHead headings={['File', 'Hostname', 'Device', 'Status', 'Firmware', 'ESPHome']} buttonsWidth={44} />
          <Table.Tbody>
            {configurations.toSorted(problemsFirst).map((configuration) => (
              <Row key={configuration.definition} configuration={configuration} />
            ))}
            {leftOut.map((path) => (
              <Table.Tr key={path}>
                <Table.Td>
                  <FileLink path={path} />
                </Table.Td>
                <Table.Td colSpan={6}>
                  <Group gap="xs">
                    <Text span inherit c="dimmed">
                      Left out, since its definition was deleted.
                    </Text>
                    <Button
                      variant="default"
                      size="compact-xs"
                      aria-label={`Take in ${path}`}
                      onClick={() => onTakeIn(path)}
                    >
                      Take in
                    </Button>
                  </Group>
                </Table.Td>
              </Table.Tr>
            ))}
          </Table.Tbody>
        </Table>
      </Table.ScrollContainer>
    </SectionCard>
  );
}
