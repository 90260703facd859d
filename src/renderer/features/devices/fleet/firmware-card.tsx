import { Anchor, Badge, Button, Group, Table, Text } from '@mantine/core';
import { Link } from 'react-router';
import { filterParams, type DeviceFilter } from '@shared/devices/device-filter';
import { newRolloutPath, rolloutPath, ROLLOUTS_PATH } from '@shared/rollouts/paths';
import { isOpen } from '@shared/rollouts/rollout';
import { someNames } from '@shared/text/name-lists';
import { notificationsOf, useApi, useList } from '../../../api/queries';
import { formatCount } from '../../../ui/format';
import { OnlyFor } from '../../../ui/only-for';
import { Remote } from '../../../ui/remote';
import { SectionCard } from '../../../ui/section-card';
import { TableHead } from '../../../ui/table-head';

const COLOURS = { current: 'teal', outdated: 'orange', unknown: 'gray' };

/** Which firmware runs where, and the rollouts that are changing that. */
export function FirmwareCard({ filter }: { filter: DeviceFilter }) {
  const groups = useApi('GET fleet/firmware', { query: filter, live: notificationsOf('devices'), keepPrevious: true });
  const open = useList('rollouts', { itemsPerPage: 10 }).data?.items.filter(isOpen) ?? [];
  const aside = (
    <Group gap="sm">
      <Anchor component={Link} size="sm" to={ROLLOUTS_PATH}>
        Rollouts
      </Anchor>
      {groups.data?.some(({ standing }) => standing === 'outdated') && (
        <OnlyFor access="flashBoards">
          <Button component={Link} size="compact-sm" to={newRolloutPath(filterParams(filter))}>
            Roll out
          </Button>
        </OnlyFor>
      )}
    </Group>
  );
  return (
    <SectionCard flush title="Firmware" aside={aside}>
      {open.map(({ id, title, message }) => (
        <Text key={id} size="sm" px="sm" py={6} style={{ borderBottom: 'var(--hairline)' }}>
          <Anchor component={Link} inherit underline="always" to={rolloutPath(id)}>
            Rollout to {title}
          </Anchor>
          : {message}
        </Text>
      ))}
      <Remote query={groups}>
        {(rows) => (
          <Table.ScrollContainer minWidth={520} maxHeight={320} type="native" tabIndex={0}>
            <Table fz="sm" stickyHeader>
              <TableHead headings={['Definition', 'Firmware', 'Devices', 'Where']} />
              <Table.Tbody>
                {rows.map(({ definition, standing, label, devices }) => (
                  <Table.Tr key={`${definition}/${standing}/${label}`}>
                    <Table.Td>{definition || 'No file yet'}</Table.Td>
                    <Table.Td>
                      <Badge color={COLOURS[standing]} tt="none" maw={200}>
                        {label}
                      </Badge>
                    </Table.Td>
                    <Table.Td>{formatCount(Object.values(devices).flat().length)}</Table.Td>
                    <Table.Td>
                      {Object.entries(devices).map(([site, names]) => (
                        <div key={site}>
                          {site && <b>{site}: </b>}
                          {someNames(names)}
                        </div>
                      ))}
                    </Table.Td>
                  </Table.Tr>
                ))}
              </Table.Tbody>
            </Table>
          </Table.ScrollContainer>
        )}
      </Remote>
    </SectionCard>
  );
}
