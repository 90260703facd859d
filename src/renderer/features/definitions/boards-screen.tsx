import { IconCopy } from '@tabler/icons-react';
import { describeEntity } from '@shared/entities/describe';
import { deviceBoard, type DeviceBoard } from '@shared/entities/device-board';
import type { Item } from '@shared/entities/entity';
import { DataView } from '../../data-view/data-view';
import { AddEsphomeBoard } from './add-esphome-board';
import { duplicate } from './duplicate';
import { PinoutDiagram } from './sheet/pinout-diagram';

const entity = describeEntity(deviceBoard);

export default function BoardsScreen() {
  return (
    <DataView<Item<DeviceBoard>>
      entity={entity}
      columns={[
        { field: 'name' },
        { field: 'core' },
        { field: 'ports', sortable: false, render: ({ ports }) => ports.length },
      ]}
      card={(board) => <PinoutDiagram board={board} labelOf={({ description }) => description} />}
      toolbar={<AddEsphomeBoard />}
      itemActions={[{ label: 'Duplicate', icon: IconCopy, run: ({ id }) => duplicate(entity, id) }]}
      emptyHint="Add a board with its pins, so that definitions can be wired on it."
    />
  );
}
