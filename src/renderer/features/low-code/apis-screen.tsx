import { Badge } from '@mantine/core';
import { IconListDetails, IconSettings } from '@tabler/icons-react';
import { useState } from 'react';
import { audienceOf, AUTO_API, type ApiItem } from '@shared/low-code/code-items';
import { DataView } from '../../data-view/data-view';
import { useUrlParams } from '../../ui/url-params';
import { ApiDetails } from './api-details';
import { CODE_LISTS } from './code-lists';
import { nameColumn } from './name-column';
import { useEditFile } from './use-edit-file';

export default function ApisScreen() {
  const [, change] = useUrlParams();
  const [detailed, setDetailed] = useState<ApiItem>();
  const editFile = useEditFile('API');
  return (
    <>
      <DataView<ApiItem>
        {...CODE_LISTS.apis}
        columns={[
          nameColumn,
          { field: 'type' },
          { field: 'object' },
          {
            field: 'access',
            render: ({ access, groups }) => (
              <Badge color={access === 'public' ? 'yellow' : 'gray'}>{audienceOf({ access, groups })}</Badge>
            ),
          },
        ]}
        onOpen={editFile.run}
        itemActions={[
          {
            label: 'View API details',
            icon: IconListDetails,
            run: setDetailed,
            visible: ({ type }) => type === AUTO_API,
          },
          editFile,
          { label: 'Settings', icon: IconSettings, run: ({ id }) => change({ item: id }) },
        ]}
        emptyHint="An API serves an object's records, reacts to device messages, or answers routes of your own."
      />
      {detailed && <ApiDetails item={detailed} onClose={() => setDetailed(undefined)} />}
    </>
  );
}
