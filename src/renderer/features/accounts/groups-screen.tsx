import { PERMISSIONS, permissionsOf } from '@shared/accounts/permissions';
import { describeEntity } from '@shared/entities/describe';
import { groupEntity, type Group } from '@shared/entities/group';
import { DataView } from '../../data-view/data-view';
import { PermissionsField } from './permissions-field';

const entity = describeEntity(groupEntity);

function permissionsText(group: Group) {
  const text = group.admin
    ? 'All'
    : permissionsOf(group)
        .map((name) => PERMISSIONS[name].label)
        .join(', ');
  return <span title={text}>{text || 'None'}</span>;
}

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
