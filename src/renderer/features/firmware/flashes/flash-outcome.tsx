import { Badge, Group, Text } from '@mantine/core';
import type { FlashRecord } from '@shared/entities/flash';

function verdictOf({ result, check }: FlashRecord): [label: string, colour: string] {
  if (result !== 'written') return [result, result === 'failed' ? 'red' : 'gray'];
  if (check === 'waiting') return ['checking', 'blue'];
  return check === 'failed' ? ['check failed', 'red'] : [check ?? result, 'teal'];
}

export function FlashOutcome({ flash }: { flash: FlashRecord }) {
  const [label, colour] = verdictOf(flash);
  const detail = flash.error ?? flash.checkDetail;
  return (
    <Group gap={6} wrap="nowrap">
      <Badge color={colour} flex="none">
        {label}
      </Badge>
      {flash.simulated && (
        <Badge color="grape" flex="none">
          simulated
        </Badge>
      )}
      <Text size="sm" c="dimmed" lineClamp={1} title={detail}>
        {detail}
      </Text>
    </Group>
  );
}
