import { describeEntity } from '@shared/entities/describe';
import { groupEntity, type Group } from '@shared/entities/group';
import { DataView } from '../../data-view/data-view';

const entity = describeEntity(groupEntity);

export default function GroupsScreen() {
  return (
    <DataView<Group>
      entity={entity}
      views={['list']}
      columns={[{ field: 'name' }, { field: 'workspaces' }, { field: 'admin' }]}
    />
  );
}
