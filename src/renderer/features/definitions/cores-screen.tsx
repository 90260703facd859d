import { describeEntity } from '@shared/entities/describe';
import { deviceCore, type DeviceCore } from '@shared/entities/device-core';
import type { Item } from '@shared/entities/entity';
import { DataView } from '../../data-view/data-view';
import { TagList } from '../../ui/tag-list';

const entity = describeEntity(deviceCore);

export default function CoresScreen() {
  return (
    <DataView<Item<DeviceCore>>
      entity={entity}
      columns={[{ field: 'name' }, { field: 'sdks', label: 'SDKs', render: ({ sdks }) => <TagList tags={sdks} /> }]}
      form={{ initial: { config: { chip: 'ESP32' } } }}
      emptyHint="A core names a chip and the SDKs that can build for it."
    />
  );
}
