import { Checkbox, MultiSelect, Select, SimpleGrid, Stack, TextInput } from '@mantine/core';
import type { DeviceChanges } from '@shared/devices/bulk-edit';
import type { ListedDevice } from '@shared/devices/device-state';
import { typedNumber } from '@shared/text/typed-values';
import { useApi, useList } from '../../../api/queries';
import { useCan } from '../../../api/use-can';
import { TagsPicker } from '../../device-filter';
import { NamedValues } from './named-values';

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
  const definitions = useList('devicedefinitions', all).data?.items ?? [];
  const isAdmin = useCan('admin');
  const used = changes.deviceDefinition ? [changes.deviceDefinition] : devices.map((device) => device.deviceDefinition);
  const settings = definitions.flatMap(({ id, settings = [] }) =>
    used.includes(id) ? settings.map(({ name }) => name) : [],
  );
  const { builtIn = [], own = [] } =
    useApi('GET devicedefinitions/:name/substitutions', { params: { name: used.find(Boolean) }, enabled: isAdmin })
      .data ?? {};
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
          data={definitions.map(({ id }) => id)}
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
      {settings.length > 0 && (
        <NamedValues
          noun="setting"
          suggested={settings}
          initial={changes.settings}
          read={typedNumber}
          onChange={(values) => change({ settings: values })}
        />
      )}
      {isAdmin && (
        <NamedValues
          noun="substitution"
          suggested={[...builtIn.filter((name) => name !== 'modes'), ...own.map(({ name }) => name)]}
          initial={changes.substitutions}
          read={(value) => ({ value })}
          onChange={(substitutions) => change({ substitutions })}
        />
      )}
    </Stack>
  );
}
