import { Badge, Button } from '@mantine/core';
import { IconDownload, IconFileUpload, IconFolderUp, IconHammer, IconPencil, IconWifi } from '@tabler/icons-react';
import { describeEntity } from '@shared/entities/describe';
import { chipsOf, firmwareEntity, type Firmware } from '@shared/entities/firmware';
import { api, download } from '../../api/client';
import type { Action, Column } from '../../data-view/data-view-options';
import { DataView } from '../../data-view/data-view';
import { askName } from '../../ui/ask-name';
import { formatBytes, formatDate } from '../../ui/format';
import { attempt, toast, toastError } from '../../ui/toasts';
import { useUrlParams } from '../../ui/url-params';
import { openFlash, openOta } from './flash-requests';
import { BuildQueue } from './build-queue';
import { startBuild } from './builds';
import { FirmwareDialog } from './firmware-dialog';
import { chooseFiles, importsOf } from './import-files';

const entity = describeEntity(firmwareEntity);
const SOURCE_COLOURS = { build: 'indigo', image: 'teal', import: 'gray', backup: 'orange', sample: 'grape' };

const columns: Column<Firmware>[] = [
  { field: 'name' },
  {
    field: 'version',
    render: ({ configurationVersion, version }) => <span className="mono">{configurationVersion ?? version}</span>,
  },
  { field: 'builds', label: 'Chips', sortable: false, render: (firmware) => chipsOf(firmware).join(', ') },
  {
    field: 'source',
    width: 100,
    render: ({ source }) => (
      <Badge color={SOURCE_COLOURS[source]} miw="max-content">
        {source}
      </Badge>
    ),
  },
  { field: 'size', width: 100, render: ({ size }) => formatBytes(size) },
  { field: 'created', width: 170, render: ({ created }) => formatDate(created) },
];

const isBuild = ({ source }: Firmware) => source === 'build';

const itemActions: Action<Firmware>[] = [
  {
    label: 'Rename',
    access: 'admin',
    icon: IconPencil,
    run: ({ id, name }) =>
      askName({
        title: 'Rename firmware',
        label: 'Name',
        initial: name,
        confirm: 'Rename',
        accept: (typed) => api('POST firmwares/:id', { params: { id }, body: { name: typed } }),
      }),
  },
  {
    label: 'Download factory image',
    icon: IconDownload,
    visible: ({ builds }) => builds.length === 1,
    run: ({ id }) => download('GET firmwares/:id/:file', { params: { id, file: 'factory' } }),
  },
  { label: 'Send over the air', icon: IconWifi, visible: isBuild, run: ({ id, device }) => openOta([device!], id) },
  {
    label: 'Build the device again',
    icon: IconHammer,
    visible: isBuild,
    run: ({ device }) => startBuild(device!, true),
  },
];

async function runImport(folder: boolean) {
  for (const { file, run } of await importsOf(await chooseFiles({ folder }))) {
    await run().then(
      (firmware) => toast(`${firmware.name} imported`, `For ${chipsOf(firmware).join(', ')}`),
      (error: unknown) => toastError(error, `${file.name} was not imported`),
    );
  }
}

export default function FirmwareScreen() {
  const [params, setParams] = useUrlParams();
  const opened = params.get('firmware');
  return (
    <>
      <DataView<Firmware>
        entity={entity}
        views={['list']}
        columns={columns}
        hideAdd
        transfers={['export']}
        onOpen={({ id }) => setParams({ firmware: id })}
        itemActions={itemActions}
        itemButtons={({ id, device, source }) =>
          // With no stamp, it stays off the network.
          source !== 'image' && (
            <Button variant="light" onClick={() => openFlash({ firmware: id, device })}>
              Flash
            </Button>
          )
        }
        listActions={[{ label: "Import a manifest's folder", icon: IconFolderUp, run: () => runImport(true) }]}
        toolbar={
          <Button leftSection={<IconFileUpload size={16} />} onClick={() => attempt(() => runImport(false))}>
            Import
          </Button>
        }
        banner={<BuildQueue />}
        emptyHint="Choose Upload on a device to build its firmware, or import a .bin file or an ESP Web Tools manifest with its parts."
      />
      {opened && <FirmwareDialog id={opened} onClose={() => setParams({ firmware: undefined })} />}
    </>
  );
}
