import { Badge } from '@mantine/core';
import type { Presence } from '@shared/devices/device-state';
import { PRESENCE_LOOK } from './presence-look';

export function PresenceBadge({ presence }: { presence: Presence }) {
  const { label, color, meaning } = PRESENCE_LOOK[presence];
  return (
    <Badge
      variant="dot"
      color={`${color}.6`}
      title={meaning}
      flex="none"
      miw="max-content"
      style={{ verticalAlign: 'middle' }}
    >
      {label}
    </Badge>
  );
}
