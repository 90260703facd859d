import { Code } from '@mantine/core';
import { useState } from 'react';
import { describeEntity } from '@shared/entities/describe';
import { tokenEntity, type ApiToken } from '@shared/entities/token';
import { AddDialog } from '../../data-view/add-dialog';
import { DataView } from '../../data-view/data-view';
import { ShownOnce } from '../../ui/shown-once';

const entity = describeEntity(tokenEntity);

export default function TokensScreen() {
  const [adding, setAdding] = useState(false);
  const [fresh, setFresh] = useState<string>();
  return (
    <>
      <DataView<ApiToken>
        entity={entity}
        views={['list']}
        transfers={[]}
        columns={[{ field: 'name' }, { field: 'group' }, { field: 'createdBy' }, { field: 'created' }]}
        onAdd={() => setAdding(true)}
        deleteNote="Scripts that use it are refused from now on. This cannot be undone."
        emptyHint="A token lets a script call the API as a member of one group, until you delete it."
      />
      {adding && (
        <AddDialog<ApiToken & { token: string }>
          entity={entity}
          onClose={(created) => {
            setAdding(false);
            setFresh(created?.token);
          }}
        />
      )}
      {fresh && (
        <ShownOnce what="token" secret={fresh} onClose={() => setFresh(undefined)}>
          Send it in the header <Code>Authorization: Bearer TOKEN</Code>.
        </ShownOnce>
      )}
    </>
  );
}
