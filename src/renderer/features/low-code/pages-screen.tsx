import { ActionIcon, Badge } from '@mantine/core';
import { IconExternalLink } from '@tabler/icons-react';
import { Link } from 'react-router';
import { visibilityOf, type PageItem } from '@shared/low-code/code-items';
import { DataView } from '../../data-view/data-view';
import { TagList } from '../../ui/tag-list';
import { CODE_LISTS } from './code-lists';
import { nameColumn } from './name-column';
import { useEditFile, useOpenItem } from './use-edit-file';

export default function PagesScreen() {
  return (
    <DataView<PageItem>
      {...CODE_LISTS.pages}
      columns={[
        {
          field: 'link',
          label: 'Open',
          width: 56,
          sortable: false,
          render: ({ name, route }) =>
            route && (
              <ActionIcon component={Link} to={route} aria-label={`Open ${name}`} display="flex">
                <IconExternalLink size={16} />
              </ActionIcon>
            ),
        },
        nameColumn,
        { field: 'route' },
        {
          field: 'protected',
          label: 'Visibility',
          render: (page) =>
            page.route && (
              <Badge color={visibilityOf(page) === 'public' ? 'yellow' : 'gray'}>{visibilityOf(page)}</Badge>
            ),
        },
        { field: 'permissions', render: ({ permissions }) => <TagList tags={permissions} empty="none" /> },
      ]}
      onOpen={useOpenItem()}
      itemActions={[useEditFile('Page')]}
      emptyHint="A page is a React component at a route of your choice. The admin template gives an object its screen."
    />
  );
}
