import { Loader } from '@mantine/core';
import { IconCircleCheck, IconCircleDashed, IconCircleMinus, IconCircleX } from '@tabler/icons-react';
import type { Outcome } from '@shared/checks/check';

const LOOKS = {
  waiting: [IconCircleDashed, 'dimmed'],
  passed: [IconCircleCheck, 'teal-text'],
  failed: [IconCircleX, 'error'],
  skipped: [IconCircleMinus, 'dimmed'],
} as const;

export function OutcomeIcon({ state }: { state?: Outcome }) {
  if (state === 'running') return <Loader size={16} flex="none" role="img" aria-label="running" />;
  const [Picture, colour] = LOOKS[state ?? 'waiting'];
  return (
    <Picture
      size={16}
      role="img"
      aria-label={state ?? 'not run'}
      color={`var(--mantine-color-${colour})`}
      style={{ flex: 'none' }}
    />
  );
}
