import { describeEntity } from '@shared/entities/describe';
import { workspaceEntity, type Workspace } from '@shared/entities/workspace';
import { DataView } from '../../data-view/data-view';

const entity = describeEntity(workspaceEntity);

export default function WorkspacesScreen() {
  return (
    <DataView<Workspace>
      entity={entity}
      columns={[{ field: 'name' }, { field: 'label' }, { field: 'default' }, { field: 'menu', sortable: false }]}
      emptyHint="A workspace is a side menu. Add one, then give it to a group."
    />
  );
}
