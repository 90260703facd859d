import { List, MultiSelect, Stack, Text } from '@mantine/core';
import { EXTRA_KINDS, type ExtraKind, type Readiness, type Selection } from '@shared/kits/kit';
import { someNames } from '@shared/text/name-lists';
import { SectionCard } from '../../../ui/section-card';

export type ChosenExtras = Pick<Selection, ExtraKind>;

const LABELS: Record<ExtraKind, string> = {
  definitions: 'Definitions that none of these devices uses',
  firmware: 'Imported firmware and backups of boards',
  objects: 'Records of your objects',
};

interface Props {
  readiness: Readiness;
  /** A kind is absent until the user changes what the core chose. */
  chosen: ChosenExtras;
  onChange(chosen: ChosenExtras): void;
}

export function ExtrasCard({ readiness: { extras, orders, staysBehind }, chosen, onChange }: Props) {
  return (
    <SectionCard title="Also take">
      <Stack gap="xs">
        {orders.length > 0 && (
          <Text size="sm" style={{ overflowWrap: 'anywhere' }}>
            Work orders that go along, with their entries and photos: {someNames(orders.map(({ title }) => title))}.
          </Text>
        )}
        {EXTRA_KINDS.filter((kind) => extras[kind].length > 0).map((kind) => (
          <MultiSelect
            key={kind}
            label={LABELS[kind]}
            description={
              kind === 'objects' && 'Objects that they link to go too. A missing object is made from its keys.'
            }
            placeholder="Add one"
            searchable
            hidePickedOptions
            limit={50}
            nothingFoundMessage="There is no other of such a name"
            data={extras[kind].map(({ id, name }) => ({ value: id, label: name }))}
            value={chosen[kind] ?? extras[kind].flatMap(({ id, included }) => (included ? id : []))}
            onChange={(ids) => onChange({ ...chosen, [kind]: ids })}
            styles={{ input: { maxHeight: 160, overflowY: 'auto' } }}
          />
        ))}
        <section aria-label="Stays behind">
          <Text size="sm" fw={500}>
            Stays behind
          </Text>
          <List size="sm" c="dimmed" style={{ overflowWrap: 'anywhere' }}>
            {staysBehind.map((line) => (
              <List.Item key={line}>{line}</List.Item>
            ))}
            <List.Item>Always: users, settings, code, Databases, and files that are no resource</List.Item>
          </List>
        </section>
      </Stack>
    </SectionCard>
  );
}
