import {
  IconBriefcase,
  IconCloudUpload,
  IconDatabaseExport,
  IconFileImport,
  IconFolderSymlink,
  IconPencil,
  IconPlayerPlay,
  IconPlayerStop,
  IconPlugConnected,
  IconQrcode,
  IconRocket,
  IconStack2,
} from '@tabler/icons-react';
import { useState } from 'react';
import { useNavigate } from 'react-router';
import type { ListedDevice } from '@shared/devices/device-state';
import { devicePath } from '@shared/devices/paths';
import { LINK_FOLDER_PATH } from '@shared/folders/paths';
import { newRolloutPath } from '@shared/rollouts/paths';
import { api } from '../../api/client';
import { refresh } from '../../api/queries';
import { DataView } from '../../data-view/data-view';
import type { Action } from '../../data-view/data-view-options';
import { withFieldNames } from '../../data-view/search-headings';
import { OnlyFor } from '../../ui/only-for';
import { useUrlParams } from '../../ui/url-params';
import { BrokerWarnings } from '../broker';
import { SearchFilterBar } from '../device-filter';
import { openOta } from '../firmware';
import { newKitPath } from '../kits';
import { openLabels } from '../labels';
import { AdoptDialog } from './adopt-dialog';
import { simulate, stopSimulating } from '../simulations';
import { deviceActions, DEVICES, hasFile } from './device-actions';
import { showDownload } from '../telemetry';
import { COLUMNS, deviceButtons, deviceCard } from './device-rows';
import { BatchForm } from './many/batch-form';
import { EditDialog } from './many/edit-dialog';
import { ImportDevices } from './many/import-devices';
import { DEVICE_FORM } from './substitutions-field';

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
      card={deviceCard}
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
                onAdopted={({ name }) => navigate(devicePath(name), { replace: params.has('adopt') })}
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
      onOpen={({ name }) => navigate(devicePath(name))}
      itemButtons={deviceButtons}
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
