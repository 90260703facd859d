import { Badge } from '@mantine/core';
import type { FirmwareState } from '@shared/kits/kit';

const LOOKS: Record<FirmwareState, [label: string, color: string]> = {
  ready: ['Ready', 'teal'],
  moved: ['Old address', 'orange'],
  outdated: ['Outdated', 'orange'],
  unbuilt: ['Not built', 'orange'],
  damaged: ['Damaged', 'red'],
  invalid: ['Invalid', 'red'],
};

export function StateBadge({ state }: { state: FirmwareState }) {
  const [label, color] = LOOKS[state];
  return (
    <Badge color={color} flex="none" miw="max-content">
      {label}
    </Badge>
  );
}
