import { Group, Stack, Text } from '@mantine/core';
import { IconCheck, IconPointFilled, IconX } from '@tabler/icons-react';
import { EVIDENCE_TYPES } from '@shared/entities/work-entry';
import { hasPassed, type Evidence } from '@shared/work-orders/progress';
import { entryFacts, EVIDENCE_LABELS } from '@shared/work-orders/wording';
import { SimulatedBadge } from '../../../ui/simulated-badge';
import type { TimeWriter } from '../use-order';

const MARKS = {
  Seen: { Icon: IconCheck, color: 'var(--mantine-color-teal-text)' },
  Failed: { Icon: IconX, color: 'var(--mantine-color-error)' },
  'Not yet': { Icon: IconPointFilled, color: 'var(--mantine-color-dimmed)' },
};

/** What Wirebench needs to see for a step, and what of it it has. */
export function EvidenceList({ evidence, time }: { evidence: Evidence; time: TimeWriter }) {
  return (
    <Stack component="ul" aria-label="Evidence" gap={4} m={0} p={0}>
      {EVIDENCE_TYPES.filter((type) => type in evidence).map((type) => {
        const entry = evidence[type];
        const mark = !entry ? 'Not yet' : hasPassed(entry) ? 'Seen' : 'Failed';
        const { Icon, color } = MARKS[mark];
        return (
          <Group component="li" key={type} gap="xs" wrap="nowrap" align="start">
            <Icon size={16} color={color} role="img" aria-label={mark} style={{ margin: '3px 4px' }} />
            <div>
              <Text component="div" c={hasPassed(entry) ? undefined : 'dimmed'}>
                {EVIDENCE_LABELS[type]} {entry?.simulated && <SimulatedBadge />}
              </Text>
              {entry && (
                <Text size="sm" c="dimmed">
                  {[time(entry.at), entry.user, entryFacts(entry)].filter(Boolean).join(' · ')}
                </Text>
              )}
            </div>
          </Group>
        );
      })}
    </Stack>
  );
}
