import { Anchor, Stack, Text } from '@mantine/core';
import { Link } from 'react-router';
import { useList } from '../../api/queries';
import { Remote } from '../../ui/remote';
import { SectionCard } from '../../ui/section-card';

export function ResourcesCard({ ids }: { ids: string[] }) {
  const list = useList('resources', { all: true, orderBy: 'name' });
  return (
    <SectionCard title="Resources">
      <Remote query={list}>
        {({ items }) => {
          const own = items.filter(({ id }) => ids.includes(id));
          return (
            <Stack gap={4} align="flex-start">
              {own.map(({ id, name }) => (
                <Anchor
                  key={id}
                  component={Link}
                  size="sm"
                  to={`/admin/resources?${new URLSearchParams({ item: id })}`}
                >
                  {name}
                </Anchor>
              ))}
              {own.length === 0 && (
                <Text size="sm" c="dimmed">
                  None yet. A floor plan or a photo that is chosen for the site goes into each of its kits.
                </Text>
              )}
            </Stack>
          );
        }}
      </Remote>
    </SectionCard>
  );
}
