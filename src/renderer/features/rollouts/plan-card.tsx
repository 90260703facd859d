import { Button, Stack, Table, Text } from '@mantine/core';
import { IconChecks } from '@tabler/icons-react';
import type { RolloutPlan } from '@shared/rollouts/rollout';
import { someNames } from '@shared/text/name-lists';
import { EmptyState } from '../../ui/empty-state';
import { plural } from '../../ui/format';
import { SectionCard } from '../../ui/section-card';
import { TableHead } from '../../ui/table-head';
import { PresenceBadge, showDiff } from '../devices';
import { DeviceCell, VersionChange } from './device-cells';

/** What a rollout will change, and what it will not. */
export function PlanCard({ plan: { devices, current, leftOut, checks } }: { plan: RolloutPlan }) {
  const reasons = [...new Set(leftOut.map(({ reason }) => reason))];
  const notes = [
    checks.length > 0 && `The checks of ${someNames(checks)} run on a twin first.`,
    current.length > 0 && `Up to date already: ${someNames(current)}.`,
    ...reasons.map(
      (reason) =>
        `Left out: ${someNames(leftOut.flatMap((each) => (each.reason === reason ? each.device : [])))}. ${reason}`,
    ),
  ].filter((note) => note !== false);
  const waves = devices.at(-1)?.wave;
  return (
    <SectionCard
      flush
      title={waves ? `${plural(devices.length, 'device')} in ${plural(waves, 'wave')}` : 'What will change'}
    >
      {notes.length > 0 && (
        <Stack gap={2} p="sm" style={{ borderBottom: 'var(--hairline)' }}>
          {notes.map((note) => (
            <Text key={note} size="sm">
              {note}
            </Text>
          ))}
        </Stack>
      )}
      {devices.length === 0 ? (
        <EmptyState icon={IconChecks} title="Nothing to roll out" hint="Change a definition, or widen the choice." />
      ) : (
        <Table.ScrollContainer minWidth={760} type="native" tabIndex={0}>
          <Table fz="sm">
            <TableHead headings={['Wave', 'Device', 'Site', 'Status', 'Firmware', 'Note']} buttonsWidth={90} />
            <Table.Tbody>
              {devices.map((each) => (
                <Table.Tr key={each.device}>
                  <Table.Td>{each.wave}</Table.Td>
                  <DeviceCell {...each} />
                  <Table.Td style={{ whiteSpace: 'nowrap' }}>{each.site}</Table.Td>
                  <Table.Td>
                    <PresenceBadge presence={each.presence} />
                  </Table.Td>
                  <VersionChange {...each} />
                  <Table.Td fz="xs">{each.warnings.join(' ')}</Table.Td>
                  <Table.Td>
                    <Button
                      variant="default"
                      size="compact-xs"
                      aria-label={`Changes of ${each.device}`}
                      onClick={() => showDiff(each.device)}
                    >
                      Changes
                    </Button>
                  </Table.Td>
                </Table.Tr>
              ))}
            </Table.Tbody>
          </Table>
        </Table.ScrollContainer>
      )}
    </SectionCard>
  );
}
