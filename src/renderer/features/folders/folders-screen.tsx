import { Badge, Text } from '@mantine/core';
import { useNavigate } from 'react-router';
import type { ListedFolder } from '@shared/api/routes/folders';
import { folderPath } from '@shared/folders/paths';
import { DataView } from '../../data-view/data-view';
import type { Column } from '../../data-view/data-view-options';
import { useUrlParams } from '../../ui/url-params';
import { FOLDERS, UNLINK_NOTE } from './folder-entity';
import { LinkDialog } from './link-dialog';

const COLUMNS: Column<ListedFolder>[] = [
  { field: 'name' },
  {
    field: 'path',
    render: ({ path, uploaded }) =>
      uploaded ? (
        <Text span inherit c="dimmed">
          Uploaded
        </Text>
      ) : (
        <span className="mono">{path}</span>
      ),
  },
  { field: 'configurations', label: 'Configurations', width: 140 },
  {
    field: 'problem',
    label: 'Status',
    width: 140,
    render: ({ problem }) => (
      <Badge color={problem ? 'orange' : 'teal'} title={problem}>
        {problem ? 'Out of reach' : 'Linked'}
      </Badge>
    ),
  },
];

export default function FoldersScreen() {
  const navigate = useNavigate();
  const [params, changeParams] = useUrlParams();
  return (
    <>
      <DataView<ListedFolder>
        entity={FOLDERS}
        columns={COLUMNS}
        views={['list']}
        transfers={[]}
        order={{ by: 'name', direction: 'asc' }}
        emptyHint="Link the folder with your ESPHome files. Each configuration becomes a device, with nothing flashed and no file changed."
        deleteNote={UNLINK_NOTE}
        onAdd={() => changeParams({ link: 1 })}
        onOpen={({ name }) => navigate(folderPath(name))}
      />
      {params.has('link') && <LinkDialog onClose={() => changeParams({ link: undefined })} />}
    </>
  );
}
