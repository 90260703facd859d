import { Button, Group, Select, Text } from '@mantine/core';
import { IconDownload } from '@tabler/icons-react';
import { useState } from 'react';
import { api, download } from '../../../api/client';
import { useList } from '../../../api/queries';
import { ImportDialog } from '../../../data-view/import-dialog';
import { attempt } from '../../../ui/toasts';
import { DEVICES } from '../device-actions';

export function ImportDevices({ onClose }: { onClose(): void }) {
  const [defaults, setDefaults] = useState<{ deviceDefinition?: string; site?: string }>({});
  const { deviceDefinition } = defaults;
  const all = { all: true, orderBy: 'name' };
  const lists = {
    deviceDefinition: ['Definition', useList('devicedefinitions', all).data],
    site: ['Site', useList('sites', all).data],
  } as const;
  return (
    <ImportDialog
      entity={DEVICES}
      onClose={onClose}
      upload={{
        key: defaults,
        send: (body, query) => api('POST fleet/devices/import', { body, query: { ...query, ...defaults } }),
      }}
    >
      <Text size="sm" c="dimmed">
        A CSV with a row for each device. It needs a <b>Name</b> column, and may have Definition, Site, Location, Tags
        (such as <span className="mono">roof; solar</span>), Static address with Gateway, and one for each setting or
        substitution.
      </Text>
      <Group align="flex-end" gap="sm">
        {(['deviceDefinition', 'site'] as const).map((field) => (
          <Select
            key={field}
            label={`${lists[field][0]}, where a row has none`}
            flex="1 1 200px"
            searchable
            clearable
            limit={100}
            nothingFoundMessage="Nothing to choose"
            data={lists[field][1]?.items.map(({ id }) => id) ?? []}
            value={defaults[field] ?? null}
            onChange={(value) => setDefaults({ ...defaults, [field]: value ?? undefined })}
          />
        ))}
        <Button
          variant="default"
          leftSection={<IconDownload size={14} />}
          onClick={() => attempt(() => download('GET fleet/devices/template', { query: { deviceDefinition } }))}
        >
          Download a template
        </Button>
      </Group>
    </ImportDialog>
  );
}
