import { IconRestore } from '@tabler/icons-react';
import { describeEntity } from '@shared/entities/describe';
import { workspaceEntity, type Workspace } from '@shared/entities/workspace';
import { api } from '../../api/client';
import { DataView } from '../../data-view/data-view';
import { confirm } from '../../ui/confirm';

const entity = describeEntity(workspaceEntity);

async function replaceByStarterMenu({ id }: Workspace) {
  const title = `Give ${id} the starter menu?`;
  if (
    await confirm({ title, note: 'Its items are replaced. The links to your pages stay.', confirm: 'Replace the menu' })
  )
    await api('POST workspaces/:id/starter-menu', { params: { id } });
}

export default function WorkspacesScreen() {
  return (
    <DataView<Workspace>
      entity={entity}
      columns={[{ field: 'name' }, { field: 'label' }, { field: 'default' }, { field: 'menu', sortable: false }]}
      itemActions={[{ label: 'Use the starter menu', icon: IconRestore, run: replaceByStarterMenu }]}
      emptyHint="A workspace is a side menu. Add one, then give it to a group."
    />
  );
}
