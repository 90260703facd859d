import { describeEntity } from '@shared/entities/describe';
import { deviceSdk } from '@shared/entities/device-sdk';
import { DataView } from '../../data-view/data-view';

const entity = describeEntity(deviceSdk);

export default function SdksScreen() {
  return (
    <DataView
      entity={entity}
      columns={[{ field: 'id', render: ({ id }) => <span className="mono">{id}</span> }, { field: 'name' }]}
      emptyHint="Add an SDK named esphome, then offer it on a core."
    />
  );
}
