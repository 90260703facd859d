import { Badge, Group, Text } from '@mantine/core';
import type { FlashRecord } from '@shared/entities/flash';
import { verdictOf } from '@shared/flasher/batch-tally';

const COLOURS = {
  passed: 'teal',
  written: 'teal',
  checking: 'blue',
  failed: 'red',
  'check failed': 'red',
  cancelled: 'gray',
  erased: 'gray',
};

export function FlashOutcome({ flash }: { flash: FlashRecord }) {
  const label = verdictOf(flash);
  const detail = [flash.error ?? flash.checkDetail, flash.warnings].filter(Boolean).join(' ');
  return (
    <Group gap={6} wrap="nowrap">
      <Badge color={COLOURS[label]} flex="none">
        {label}
      </Badge>
      {flash.simulated && (
        <Badge color="grape" flex="none">
          simulated
        </Badge>
      )}
      {flash.warnings && (
        <Badge color="orange" flex="none">
          warning
        </Badge>
      )}
      <Text size="sm" c="dimmed" lineClamp={2} title={detail}>
        {detail}
      </Text>
    </Group>
  );
}
