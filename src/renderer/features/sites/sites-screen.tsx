import { Text } from '@mantine/core';
import { IconPencil } from '@tabler/icons-react';
import { useNavigate } from 'react-router';
import type { Site } from '@shared/entities/site';
import { sitePath } from '@shared/sites/paths';
import { useCan } from '../../api/use-can';
import { DataView } from '../../data-view/data-view';
import type { Column } from '../../data-view/data-view-options';
import { TagList } from '../../ui/tag-list';
import { useUrlParams } from '../../ui/url-params';
import { SITE_FORM, SITES } from './site-form';

const COLUMNS: Column<Site>[] = [
  { field: 'name' },
  { field: 'wifi', label: 'Wi-Fi', render: ({ wifi }) => <TagList tags={wifi.map(({ ssid }) => ssid)} empty="–" /> },
  {
    field: 'broker',
    render: ({ broker }) =>
      broker ? (
        <span className="mono">{broker}</span>
      ) : (
        <Text span inherit c="dimmed">
          This installation
        </Text>
      ),
  },
  { field: 'timeZone' },
  { field: 'notes' },
];

export default function SitesScreen() {
  const navigate = useNavigate();
  const [, changeParams] = useUrlParams();
  const mayEdit = useCan('editSites');
  return (
    <DataView<Site>
      entity={SITES}
      form={SITE_FORM}
      columns={COLUMNS}
      views={['list']}
      order={{ by: 'name', direction: 'asc' }}
      emptyHint="A site is a place with its own Wi-Fi. Its devices get that network in their firmware, and travel together in a kit."
      onOpen={({ name }) => navigate(sitePath(name))}
      itemActions={[
        { label: 'Edit', icon: IconPencil, visible: () => mayEdit, run: ({ id }) => changeParams({ item: id }) },
      ]}
    />
  );
}
