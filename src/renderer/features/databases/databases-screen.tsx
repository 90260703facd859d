import { Badge } from '@mantine/core';
import { useNavigate } from 'react-router';
import { databaseEntity, type DatabaseSummary } from '@shared/entities/database';
import { describeEntity } from '@shared/entities/describe';
import { DataView } from '../../data-view/data-view';

const entity = describeEntity(databaseEntity);

export default function DatabasesScreen() {
  const navigate = useNavigate();
  return (
    <DataView<DatabaseSummary>
      entity={entity}
      views={['list']}
      order={{ by: 'name', direction: 'asc' }}
      transfers={[]}
      canDelete={({ kind }) => kind === 'free-form'}
      onOpen={({ name }) => void navigate(`/admin/databases/${encodeURIComponent(name)}`)}
      columns={[
        { field: 'name', render: ({ name }) => <span className="mono">{name}</span> },
        { field: 'kind', render: ({ kind }) => <Badge color={kind === 'records' ? 'gray' : 'indigo'}>{kind}</Badge> },
        { field: 'count', label: 'Entries' },
      ]}
    />
  );
}
