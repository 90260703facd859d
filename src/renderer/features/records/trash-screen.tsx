import { Button } from '@mantine/core';
import { IconArrowBackUp, IconTrashX } from '@tabler/icons-react';
import type { EntityDescription } from '@shared/entities/description';
import type { TrashItem } from '@shared/records/trash';
import { api } from '../../api/client';
import { useTopic } from '../../api/live-bus';
import { refresh } from '../../api/queries';
import { DataView } from '../../data-view/data-view';
import { confirm } from '../../ui/confirm';
import { plural } from '../../ui/format';
import { JsonTree } from '../../ui/json-tree';
import { attempt, toast } from '../../ui/toasts';

const text = { type: 'string' };
const entity: EntityDescription = {
  name: 'trash',
  singular: 'deleted record',
  plural: 'deleted records',
  schema: {
    type: 'object',
    properties: { name: text, kind: text, deleted: { ...text, format: 'date-time' }, deletedBy: text },
  },
};

async function restore(items: TrashItem[]) {
  try {
    await api('POST trash/restore', { body: { ids: items.map(({ id }) => id) } });
    toast(`Restored ${items.length === 1 ? items[0]!.name : plural(items.length, 'record')}`);
  } finally {
    await refresh('trash');
  }
}

async function erase(items?: TrashItem[]) {
  const title = items ? `Erase ${plural(items.length, 'record')} for good?` : 'Empty the trash?';
  if (!(await confirm({ title, note: 'This cannot be undone.', confirm: 'Erase' }))) return;
  await api('POST trash/erase', { body: items ? { ids: items.map(({ id }) => id) } : { all: true } });
  await refresh('trash');
}

export default function TrashScreen() {
  useTopic('notifications/+/delete/#', () => void refresh('trash'));
  return (
    <DataView<TrashItem>
      entity={entity}
      title="Trash"
      readOnly
      views={['list']}
      transfers={[]}
      columns={[{ field: 'name' }, { field: 'kind' }, { field: 'deleted' }, { field: 'deletedBy' }]}
      emptyHint="Whatever you delete waits here until you restore or erase it."
      form={{ details: ({ record }) => <JsonTree value={record} /> }}
      itemButtons={(item) => (
        <Button
          variant="default"
          size="compact-sm"
          leftSection={<IconArrowBackUp size={14} />}
          aria-label={`Restore ${item.name}`}
          onClick={() => attempt(() => restore([item]))}
        >
          Restore
        </Button>
      )}
      itemActions={[{ label: 'Erase for good', icon: IconTrashX, run: (item) => erase([item]) }]}
      selectionActions={[
        { label: 'Restore', icon: IconArrowBackUp, run: restore },
        { label: 'Erase for good', icon: IconTrashX, run: erase },
      ]}
      listActions={[{ label: 'Empty the trash', icon: IconTrashX, run: () => erase() }]}
    />
  );
}
