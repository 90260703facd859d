import { Button, Group, Stack, Text } from '@mantine/core';
import {
  IconBriefcase,
  IconClipboard,
  IconCloudUpload,
  IconDatabaseExport,
  IconFileImport,
  IconFolderSymlink,
  IconPencil,
  IconPlayerPlay,
  IconPlayerStop,
  IconPlugConnected,
  IconPlugConnectedX,
  IconQrcode,
  IconRocket,
  IconStack2,
  IconUpload,
} from '@tabler/icons-react';
import { useState } from 'react';
import { useNavigate } from 'react-router';
import type { ListedDevice } from '@shared/devices/device-state';
import { newRolloutPath } from '@shared/rollouts/rollout';
import { LINK_FOLDER_PATH } from '@shared/folders/folder';
import { api } from '../../api/client';
import { refresh } from '../../api/queries';
import { DataView } from '../../data-view/data-view';
import type { Action, Column } from '../../data-view/data-view-options';
import { withFieldNames } from '../../data-view/search-headings';
import { IconButton } from '../../ui/icon-button';
import { OnlyFor } from '../../ui/only-for';
import { SimulatedBadge } from '../../ui/simulated-badge';
import { TagList } from '../../ui/tag-list';
import { attempt } from '../../ui/toasts';
import { useUrlParams } from '../../ui/url-params';
import { BrokerWarnings } from '../broker';
import { SearchFilterBar } from '../device-filter';
import { openOta, openUpload } from '../firmware';
import { newKitPath } from '../kits';
import { openLabels } from '../labels';
import { AdoptDialog } from './adopt-dialog';
import { BatteryLevel } from './battery-level';
import { simulate, stopSimulating } from '../simulations';
import { copyYaml, deviceActions, DEVICES, hasFile } from './device-actions';
import { DeviceFacts, NoFile } from './device-facts';
import { showDownload } from '../telemetry';
import { FirmwareVersion } from './firmware-version';
import { LastKeepAlive } from './last-keep-alive';
import { BatchForm } from './many/batch-form';
import { EditDialog } from './many/edit-dialog';
import { ImportDevices } from './many/import-devices';
import { PresenceBadge } from './presence-badge';
import { DEVICE_FORM } from './substitutions-field';

const COLUMNS: Column<ListedDevice>[] = [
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

const isStandIn = ({ simulated, presence }: ListedDevice) => simulated && presence !== 'offline';
const forEach = (work: (name: string) => Promise<void>) => async (devices: ListedDevice[]) => {
  for (const { name } of devices) await work(name);
};

// The address is ahead of a list that is still being drawn.
const presentSearch = () =>
  withFieldNames(new URLSearchParams(location.search).get('search') ?? '', COLUMNS, DEVICES.schema);

/** On every page of the list. */
async function allListed(): Promise<ListedDevice[]> {
  const { items } = await api('GET devices', { query: { search: presentSearch(), all: true, orderBy: 'name' } });
  if (items.length === 0) throw new Error('The list shows no device.');
  return items;
}

const printLabels = (devices: ListedDevice[]) => openLabels(devices.map(({ name }) => name));

const SELECTION_ACTIONS: Action<ListedDevice[]>[] = [
  {
    label: 'Update over the air',
    access: 'flashBoards',
    icon: IconCloudUpload,
    run: (devices) => openOta(devices.map(({ name }) => name)),
  },
  {
    label: 'Simulate',
    access: 'flashBoards',
    icon: IconPlayerPlay,
    visible: (devices) => !devices.every(isStandIn),
    run: forEach(simulate),
  },
  {
    label: 'Stop simulating',
    access: 'flashBoards',
    icon: IconPlayerStop,
    visible: (devices) => devices.some(isStandIn),
    run: forEach(stopSimulating),
  },
];

const card = (device: ListedDevice) => (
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

const buttons = ({ name, deviceDefinition }: ListedDevice) =>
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

export default function DevicesScreen() {
  const navigate = useNavigate();
  const [params, changeParams] = useUrlParams();
  const [dialog, setDialog] = useState<'many' | 'import' | 'adopt'>();
  const [edited, setEdited] = useState<ListedDevice[]>();
  function closeDialog() {
    setDialog(undefined);
    setEdited(undefined);
    if (params.has('adopt')) changeParams({ adopt: undefined }, { replace: true });
    void refresh('devices');
  }
  return (
    <DataView<ListedDevice>
      entity={DEVICES}
      form={DEVICE_FORM}
      columns={COLUMNS}
      wideOnlyViews={['raw']}
      card={card}
      cardSize={{ minWidth: 320, height: 320 }}
      transfers={['export']}
      toolbar={
        <>
          {dialog === 'many' && <BatchForm onDone={closeDialog} />}
          {dialog === 'import' && <ImportDevices onClose={closeDialog} />}
          {(dialog === 'adopt' || params.has('adopt')) && (
            <OnlyFor access="admin">
              <AdoptDialog
                address={params.get('adopt') ?? undefined}
                onClose={closeDialog}
                onAdopted={({ name }) => navigate(`/admin/devices/${name}`, { replace: params.has('adopt') })}
              />
            </OnlyFor>
          )}
          {edited && <EditDialog devices={edited} onClose={closeDialog} />}
        </>
      }
      banner={
        <>
          <BrokerWarnings inset />
          <SearchFilterBar />
        </>
      }
      emptyHint="A device is one board, made from a definition. Add one, or many at once from the menu."
      deleteNote="It can no longer sign in to the broker. Its history stays, and the trash keeps the record."
      onOpen={({ name }) => navigate(`/admin/devices/${name}`)}
      itemButtons={buttons}
      itemActions={[
        { label: 'Edit', access: 'editDevices', icon: IconPencil, run: ({ id }) => changeParams({ item: id }) },
        {
          label: 'Simulate',
          access: 'flashBoards',
          icon: IconPlayerPlay,
          visible: (device) => hasFile(device) && !isStandIn(device),
          run: ({ name }) => simulate(name),
        },
        {
          label: 'Stop simulating',
          access: 'flashBoards',
          icon: IconPlayerStop,
          visible: isStandIn,
          run: ({ name }) => stopSimulating(name),
        },
        ...deviceActions(navigate),
      ]}
      selectionActions={[
        { label: 'Edit', access: 'editDevices', icon: IconPencil, run: setEdited },
        { label: 'Print labels', icon: IconQrcode, run: printLabels },
        ...SELECTION_ACTIONS,
        {
          label: 'Roll out',
          access: 'flashBoards',
          icon: IconRocket,
          run: (devices) => navigate(newRolloutPath({ devices: devices.map(({ name }) => name) })),
        },
        {
          label: 'Make a kit',
          access: 'carryKits',
          icon: IconBriefcase,
          run: (devices) => navigate(newKitPath({ devices: devices.map(({ name }) => name) })),
        },
      ]}
      listActions={[
        { label: 'Add many devices', access: 'editDevices', icon: IconStack2, run: () => setDialog('many') },
        {
          label: 'Link an ESPHome folder',
          access: 'admin',
          icon: IconFolderSymlink,
          run: () => navigate(LINK_FOLDER_PATH),
        },
        { label: 'Adopt by address', access: 'admin', icon: IconPlugConnected, run: () => setDialog('adopt') },
        { label: 'Import', access: 'editDevices', icon: IconFileImport, run: () => setDialog('import') },
        {
          label: 'Edit all in the list',
          access: 'editDevices',
          icon: IconPencil,
          run: () => allListed().then(setEdited),
        },
        { label: 'Print labels for the list', icon: IconQrcode, run: () => allListed().then(printLabels) },
        {
          label: 'Download raw data',
          icon: IconDatabaseExport,
          run: () => showDownload('raw', undefined, presentSearch() || undefined),
        },
      ]}
    />
  );
}
