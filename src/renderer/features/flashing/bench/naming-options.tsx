import { Checkbox, Group, Select, Stack, TextInput } from '@mantine/core';
import { firstFaultOf } from '@shared/api/validation';
import { boardNamingSchema, nextName, type BoardNaming } from '@shared/flasher/board-naming';
import { useList } from '../../../api/queries';
import { TagsPicker } from '../../device-filter';
import { useBatch } from './batch';

/** What each board that has no device yet is to become. */
export function NamingOptions({ devices }: { devices: string[] }) {
  const naming = useBatch((batch) => batch.naming);
  const change = (part: Partial<BoardNaming>) => useBatch.setState({ naming: { ...naming, ...part } });
  const all = { all: true, orderBy: 'name' };
  const definitions = useList('devicedefinitions', all).data?.items ?? [];
  const sites = useList('sites', all).data?.items.map(({ id }) => id) ?? [];
  const { pattern, deviceDefinition } = naming;
  const fault = firstFaultOf(boardNamingSchema.shape.pattern, pattern);
  const definition = definitions.find(({ id }) => id === deviceDefinition);
  const field = {
    flex: '1 1 190px',
    inputWrapperOrder: ['label', 'input', 'error', 'description'] satisfies (
      | 'label'
      | 'input'
      | 'error'
      | 'description'
    )[],
  };
  return (
    <Stack gap="xs" role="group" aria-label="New devices">
      <Group gap="sm" align="flex-start">
        <Select
          {...field}
          label="Definition"
          description={
            definition &&
            (definition.sharedImage ? 'One image, stamped for each board' : 'Each board waits for a build of its own')
          }
          searchable
          allowDeselect={false}
          limit={100}
          data={definitions.map(({ id }) => id)}
          value={deviceDefinition || null}
          onChange={(name) => change({ deviceDefinition: name ?? '' })}
        />
        <Select
          {...field}
          label="Site"
          placeholder="None"
          searchable
          clearable
          limit={100}
          nothingFoundMessage="Nothing to choose"
          data={sites}
          value={naming.site ?? null}
          onChange={(site) => change({ site: site ?? undefined })}
        />
        <TagsPicker
          {...field}
          label="Tags"
          value={naming.tags ?? []}
          onChange={(tags) => change({ tags: tags.length > 0 ? tags : undefined })}
        />
        <TextInput
          {...field}
          label="Name pattern"
          placeholder="barn###"
          error={fault}
          description={
            !fault && (pattern ? `Next: ${nextName(pattern, devices)}` : 'Empty: you type or scan each name')
          }
          value={pattern ?? ''}
          onChange={(event) => change({ pattern: event.currentTarget.value || undefined })}
        />
      </Group>
      <Checkbox
        size="xs"
        label="They take updates over the air"
        checked={naming.otaEnabled}
        onChange={(event) => change({ otaEnabled: event.currentTarget.checked })}
      />
    </Stack>
  );
}
