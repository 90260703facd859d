import { MultiSelect, Select } from '@mantine/core';
import { describeEntity } from '@shared/entities/describe';
import { siteEntity } from '@shared/entities/site';
import { useList } from '../../api/queries';
import { useInputProps, type FieldProps } from '../../form/form-context';
import { timeZones } from '../../ui/time-zones';

export const SITES = describeEntity(siteEntity);

function TimeZoneField(props: FieldProps) {
  const zone = props.value ? String(props.value) : undefined;
  return (
    <Select
      {...useInputProps(props)}
      searchable
      clearable
      autoSelectOnBlur
      limit={100}
      nothingFoundMessage="No such zone. Try the nearest large city"
      data={timeZones(zone)}
      value={zone ?? null}
      onChange={(chosen) => props.onChange(chosen ?? undefined)}
    />
  );
}

function ResourcesField(props: FieldProps) {
  const resources = useList('resources', { all: true, orderBy: 'name' }).data?.items;
  const held = Array.isArray(props.value) ? props.value.map(String) : [];
  const labels = new Map([
    ...held.map((id) => [id, resources ? 'A deleted resource' : '…'] as const),
    ...(resources ?? []).map(({ id, name }) => [id, name] as const),
  ]);
  return (
    <MultiSelect
      {...useInputProps(props)}
      searchable
      hidePickedOptions
      limit={50}
      nothingFoundMessage="Nothing to choose. Add it under Resources"
      data={Array.from(labels, ([value, label]) => ({ value, label }))}
      value={held}
      onChange={(ids) => props.onChange(ids.length > 0 ? ids : undefined)}
    />
  );
}

export const SITE_FORM = { customFields: { timeZone: TimeZoneField, resources: ResourcesField } };
