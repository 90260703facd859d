import {
  Autocomplete,
  Button,
  Checkbox,
  Group,
  MultiSelect,
  Select,
  SimpleGrid,
  Stack,
  TextInput,
} from '@mantine/core';
import { IconPlus, IconTrash } from '@tabler/icons-react';
import { useState } from 'react';
import type { DeviceChanges } from '@shared/fleet/bulk-edit';
import type { ListedDevice } from '@shared/fleet/device-state';
import { useApi, useList } from '../../../api/queries';
import { useCan } from '../../../api/use-can';
import { IconButton } from '../../../ui/icon-button';
import { TagsPicker } from '../../device-filter';

interface Props {
  devices: ListedDevice[];
  changes: DeviceChanges;
  onChange(changes: DeviceChanges): void;
}

const KEPT = 'Leave as it is';
/** No site has this name, since names are trimmed. */
const NO_SITE = ' ';

const orKept = (tags: string[]) => (tags.length > 0 ? tags : undefined);

export function EditFields({ devices, changes, onChange }: Props) {
  const change = (part: DeviceChanges) => onChange({ ...changes, ...part });
  const all = { all: true, orderBy: 'name' };
  const sites = useList('sites', all).data?.items.map(({ id }) => id) ?? [];
  const definitions = useList('devicedefinitions', all).data?.items.map(({ id }) => id) ?? [];
  const isAdmin = useCan('admin');
  const choice = { placeholder: KEPT, searchable: true, clearable: true, limit: 100 };
  return (
    <Stack>
      <SimpleGrid cols={{ base: 1, xs: 2 }}>
        <Select
          {...choice}
          label="Site"
          data={[...sites, { value: NO_SITE, label: 'No site' }]}
          value={changes.site === null ? NO_SITE : (changes.site ?? null)}
          onChange={(site) => change({ site: site === NO_SITE ? null : (site ?? undefined) })}
        />
        <Stack gap={6}>
          <TextInput
            label="Location"
            placeholder={changes.location === null ? 'None' : KEPT}
            disabled={changes.location === null}
            value={changes.location ?? ''}
            onChange={(event) => change({ location: event.currentTarget.value || undefined })}
          />
          <Checkbox
            size="xs"
            label="Clear the location"
            checked={changes.location === null}
            onChange={(event) => change({ location: event.currentTarget.checked ? null : undefined })}
          />
        </Stack>
        <TagsPicker
          label="Add tags"
          value={changes.addTags ?? []}
          onChange={(tags) => change({ addTags: orKept(tags) })}
        />
        <MultiSelect
          label="Remove tags"
          searchable
          limit={100}
          nothingFoundMessage="None of them has such a tag"
          data={[...new Set(devices.flatMap(({ tags = [] }) => tags))]}
          value={changes.removeTags ?? []}
          onChange={(tags) => change({ removeTags: orKept(tags) })}
        />
        <Select
          {...choice}
          label="Device definition"
          data={definitions}
          value={changes.deviceDefinition ?? null}
          onChange={(name) => change({ deviceDefinition: name ?? undefined })}
        />
        <Select
          {...choice}
          label="Updates over the air"
          data={['On', 'Off']}
          value={changes.otaEnabled === undefined ? null : changes.otaEnabled ? 'On' : 'Off'}
          onChange={(value) => change({ otaEnabled: value ? value === 'On' : undefined })}
        />
      </SimpleGrid>
      {isAdmin && (
        <SubstitutionRows
          definition={changes.deviceDefinition ?? devices[0]?.deviceDefinition}
          initial={changes.substitutions}
          onChange={(substitutions) => change({ substitutions })}
        />
      )}
    </Stack>
  );
}

interface RowsProps {
  definition?: string;
  initial: DeviceChanges['substitutions'];
  onChange(substitutions: DeviceChanges['substitutions']): void;
}

function SubstitutionRows({ definition, initial = {}, onChange }: RowsProps) {
  const { builtIn = [], own = [] } =
    useApi('GET devicedefinitions/:name/substitutions', { params: { name: definition } }).data ?? {};
  const [rows, setRows] = useState(() =>
    Object.entries(initial).map(([name, value]) => ({ name, value: value ?? '' })),
  );
  function update(next: typeof rows) {
    setRows(next);
    const named = next.filter(({ name }) => name.trim()).map(({ name, value }) => [name.trim(), value || null]);
    onChange(named.length > 0 ? Object.fromEntries(named) : undefined);
  }
  return (
    <Stack gap="xs" align="flex-start">
      {rows.map(({ name, value }, at) => (
        <Group key={at} gap="xs" wrap="nowrap" w="100%">
          <Autocomplete
            flex={1}
            aria-label={`Substitution ${at + 1}`}
            placeholder="Name"
            data={[...builtIn.filter((each) => each !== 'modes'), ...own.map((each) => each.name)]}
            value={name}
            onChange={(typed) => update(rows.with(at, { name: typed, value }))}
          />
          <TextInput
            flex={1}
            aria-label={`Value of substitution ${at + 1}`}
            placeholder="Empty for its default"
            value={value}
            onChange={(event) => update(rows.with(at, { name, value: event.currentTarget.value }))}
          />
          <IconButton
            label={`Remove substitution ${at + 1}`}
            icon={IconTrash}
            onClick={() => update(rows.toSpliced(at, 1))}
          />
        </Group>
      ))}
      <Button
        variant="subtle"
        size="compact-sm"
        leftSection={<IconPlus size={14} />}
        onClick={() => update([...rows, { name: '', value: '' }])}
      >
        Set a substitution
      </Button>
    </Stack>
  );
}
