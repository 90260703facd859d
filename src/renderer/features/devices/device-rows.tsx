import { Button, Group, Stack, Text } from '@mantine/core';
import { IconClipboard, IconPlugConnectedX, IconUpload } from '@tabler/icons-react';
import type { ListedDevice } from '@shared/devices/device-state';
import type { Column } from '../../data-view/data-view-options';
import { IconButton } from '../../ui/icon-button';
import { OnlyFor } from '../../ui/only-for';
import { SimulatedBadge } from '../../ui/simulated-badge';
import { TagList } from '../../ui/tag-list';
import { attempt } from '../../ui/toasts';
import { openUpload } from '../firmware';
import { BatteryLevel } from './battery-level';
import { copyYaml, hasFile } from './device-actions';
import { DeviceFacts, NoFile } from './device-facts';
import { FirmwareVersion } from './firmware-version';
import { LastKeepAlive } from './last-keep-alive';
import { PresenceBadge } from './presence-badge';

export const COLUMNS: Column<ListedDevice>[] = [
  {
    field: 'name',
    render: ({ name, machineName, simulated }) => (
      <Group gap={6} wrap="nowrap">
        <Text span inherit fw={500}>
          {name}
        </Text>
        {simulated && <SimulatedBadge />}
        <Text span inherit truncate c="dimmed">
          {machineName}
        </Text>
      </Group>
    ),
  },
  {
    field: 'presence',
    label: 'Status',
    width: 120,
    render: ({ presence, linkProblem }) => (
      <Group gap={4} wrap="nowrap">
        <PresenceBadge presence={presence} />
        {linkProblem && (
          <IconPlugConnectedX
            size={16}
            color="var(--mantine-color-orange-7)"
            role="img"
            aria-label={linkProblem}
            title={linkProblem}
            style={{ flex: 'none' }}
          />
        )}
      </Group>
    ),
  },
  {
    field: 'lastKeepAlive',
    label: 'Last keep alive',
    width: 130,
    render: ({ lastKeepAlive }) => <LastKeepAlive time={lastKeepAlive} />,
  },
  { field: 'battery.percent', label: 'Battery', width: 90, render: (device) => <BatteryLevel {...device} /> },
  {
    field: 'version',
    label: 'Uploaded device definition',
    width: 200,
    render: (device) => <FirmwareVersion {...device} />,
  },
  {
    field: 'deviceDefinition',
    label: 'Device definition',
    render: (device) => (hasFile(device) ? device.deviceDefinition : <NoFile name={device.name} />),
  },
  {
    field: 'site',
    render: ({ site, location }) => (
      <Text span inherit title={location}>
        {site ?? (location ? '' : '–')}{' '}
        <Text span inherit c="dimmed">
          {location}
        </Text>
      </Text>
    ),
  },
  { field: 'tags', render: ({ tags }) => <TagList tags={tags} empty="–" /> },
];

export const deviceCard = (device: ListedDevice) => (
  <Stack gap="sm">
    <Group gap={6}>
      <PresenceBadge presence={device.presence} />
      {device.simulated && <SimulatedBadge />}
    </Group>
    <DeviceFacts stacked device={device} />
    {device.linkProblem && (
      <Text size="xs" c="var(--mantine-color-error)" lineClamp={2} title={device.linkProblem}>
        {device.linkProblem}
      </Text>
    )}
    {device.alerts.map(({ kind, message }) => (
      <Text key={kind} size="xs" c="var(--mantine-color-error)">
        {message}
      </Text>
    ))}
  </Stack>
);

export const deviceButtons = ({ name, deviceDefinition }: ListedDevice) =>
  deviceDefinition && (
    <>
      <OnlyFor access="flashBoards">
        <Button
          variant="default"
          size="compact-sm"
          leftSection={<IconUpload size={14} />}
          onClick={() => openUpload(name)}
        >
          Upload
        </Button>
      </OnlyFor>
      <OnlyFor access="admin">
        <IconButton label="Copy YAML" icon={IconClipboard} onClick={() => attempt(() => copyYaml(name))} />
      </OnlyFor>
    </>
  );
