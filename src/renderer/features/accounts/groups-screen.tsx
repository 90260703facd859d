import { describeEntity } from '@shared/entities/describe';
import { groupEntity, permissionsLabel, type Group } from '@shared/entities/group';
import { DataView } from '../../data-view/data-view';
import { PermissionsField } from './permissions-field';

const entity = describeEntity(groupEntity);

const permissionsText = (group: Group) => <span title={permissionsLabel(group)}>{permissionsLabel(group)}</span>;

export default function GroupsScreen() {
  return (
    <DataView<Group>
      entity={entity}
      views={['list']}
      columns={[
        { field: 'name' },
        { field: 'workspaces' },
        { field: 'admin' },
        { field: 'permissions', sortable: false, render: permissionsText },
      ]}
      form={{ customFields: { permissions: PermissionsField } }}
    />
  );
}
