import { MultiSelect, Text } from '@mantine/core';
import type { ResourceReadiness } from '@shared/kits/kit';
import { SectionCard } from '../../../ui/section-card';

interface Props {
  resources: ResourceReadiness[];
  /** Absent until the user changes what the tags chose. */
  chosen?: string[];
  onChange(ids: string[]): void;
}

export function ResourcesCard({ resources, chosen, onChange }: Props) {
  return (
    <SectionCard title="Resources">
      {resources.length > 0 && (
        <MultiSelect
          aria-label="Resources to take"
          placeholder="Add a resource"
          mb="xs"
          searchable
          hidePickedOptions
          limit={50}
          nothingFoundMessage="No other resource has such a name"
          data={resources.map(({ id, name }) => ({ value: id, label: name }))}
          value={chosen ?? resources.flatMap(({ id, included }) => (included ? id : []))}
          onChange={onChange}
          styles={{ input: { maxHeight: 160, overflowY: 'auto' } }}
        />
      )}
      <Text size="sm" c="dimmed">
        {resources.length === 0 && 'There are none yet. '}Datasheets and photos under Resources go along, with their
        files, if their site lists them, or they are tagged <span className="mono">kit</span> or with the name of a
        device, its definition, its board or a kind of part.
      </Text>
    </SectionCard>
  );
}
