import { IconArrowBackUp } from '@tabler/icons-react';
import { describeEntity } from '@shared/entities/describe';
import { flashEntity, type FlashRecord } from '@shared/entities/flash';
import { useCan } from '../../../api/use-can';
import { DataView } from '../../../data-view/data-view';
import type { Column } from '../../../data-view/data-view-options';
import { formatDate } from '../../../ui/format';
import { IconButton } from '../../../ui/icon-button';
import { attempt } from '../../../ui/toasts';
import { FlashOutcome } from './flash-outcome';
import { goBackTo } from './go-back';

const entity = describeEntity(flashEntity);

const columns: Column<FlashRecord>[] = [
  { field: 'created', label: 'When', width: 165, render: ({ created }) => formatDate(created) },
  { field: 'device', width: 100 },
  { field: 'firmwareName', label: 'Firmware', width: 170 },
  {
    field: 'mac',
    label: 'Board',
    width: 160,
    render: ({ via, mac, port }) => <span className="mono">{via === 'ota' ? `OTA ${port}` : (mac ?? port)}</span>,
  },
  { field: 'user', label: 'By', width: 150 },
  { field: 'result', render: (flash) => <FlashOutcome flash={flash} /> },
];

export default function FlashesScreen() {
  const isAdmin = useCan('admin');
  return (
    <DataView<FlashRecord>
      entity={entity}
      title="Flash log"
      readOnly
      openMode="view"
      views={['list']}
      order={{ by: 'created', direction: 'desc' }}
      columns={columns}
      itemButtons={(flash) =>
        // A twin's program is not kept.
        flash.result === 'written' &&
        !(flash.via === 'ota' && flash.simulated) && (
          <IconButton
            label="Go back to this firmware"
            icon={IconArrowBackUp}
            onClick={() => attempt(() => goBackTo(flash, isAdmin))}
          />
        )
      }
      emptyHint="Each flash, by cable or over the air, is logged here. Choose Upload on a device to make the first."
    />
  );
}
