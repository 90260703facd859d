import { Badge, Group } from '@mantine/core';
import { IconApi, IconLayout } from '@tabler/icons-react';
import { AUTO_API, type ObjectItem } from '@shared/low-code/code-items';
import { DataView } from '../../data-view/data-view';
import { formatCount } from '../../ui/format';
import { TagList } from '../../ui/tag-list';
import { useUrlParams } from '../../ui/url-params';
import { CODE_LISTS } from './code-lists';
import { nameColumn } from './name-column';
import { useEditFile, useOpenItem } from './use-edit-file';

const isServed = ({ features }: ObjectItem) => features.includes(AUTO_API);

export default function ObjectsScreen() {
  const [, change] = useUrlParams();
  return (
    <DataView<ObjectItem>
      {...CODE_LISTS.objects}
      columns={[
        nameColumn,
        { field: 'features', render: ({ features }) => <TagList tags={features} empty="none" /> },
        { field: 'keys', sortable: false, render: ({ keys = {} }) => Object.keys(keys).join(', ') },
        {
          field: 'records',
          render: ({ records = 0, misfits }) => (
            <Group gap="xs" wrap="nowrap">
              {formatCount(records)}
              {!!misfits && <Badge color="yellow">{formatCount(misfits)} not fitting</Badge>}
            </Group>
          ),
        },
      ]}
      onOpen={useOpenItem()}
      canDelete={({ features }) => features.length === 0}
      deleteNote="Its file goes to the trash with its records, and they return together."
      itemActions={[
        useEditFile('Object'),
        {
          label: 'Create its API',
          icon: IconApi,
          run: ({ name }) => change({ create: 'api', for: name }),
          visible: (item) => !isServed(item),
        },
        {
          label: 'Create its admin page',
          icon: IconLayout,
          run: ({ name }) => change({ create: 'page', for: name }),
          visible: isServed,
        },
      ]}
      emptyHint="An object is a model with validated keys. Add one, then give it an API and a page."
    />
  );
}
