import { describeEntity } from '@shared/entities/describe';
import { passportEntity, type Passport } from '@shared/entities/passport';
import { DataView } from '../../../data-view/data-view';
import { formatDate } from '../../../ui/format';

const entity = describeEntity(passportEntity);

export default function PassportsScreen() {
  return (
    <DataView<Passport>
      entity={entity}
      views={['list']}
      columns={[
        { field: 'mac', label: 'MAC' },
        { field: 'device' },
        { field: 'chip' },
        { field: 'created', label: 'First flashed', render: ({ created }) => formatDate(created) },
      ]}
      deleteNote="The board can then be flashed as any device without a question."
      emptyHint="A board gets its passport when it is first flashed as a device."
    />
  );
}
