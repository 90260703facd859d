import { Group, Progress, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';

const STEPS = [1, 2, 3, 4];

interface Props {
  /** Absent while the YAML is saved, which comes before the first step. */
  step?: 1 | 2 | 3 | 4;
  /** The numbers are those of Upload, whose steps come in another order. */
  unnumbered?: boolean;
  title: string;
  failed?: boolean;
  buttons?: ReactNode;
  children: ReactNode;
}

/** The frame of each stage of the Upload modal. */
export function Stage({ step, unnumbered, title, failed, buttons, children }: Props) {
  return (
    <Stack gap="sm" mih={274}>
      <Group gap={4} grow aria-hidden>
        {STEPS.map((each) => (
          <Progress
            key={each}
            size={3}
            value={step && each <= step ? 100 : 0}
            color={failed && each === step ? 'red' : undefined}
          />
        ))}
      </Group>
      <Text fw={600} role="status">
        {step && !unnumbered && (
          <Text span inherit c="dimmed" className="mono">
            [{step}/4]{' '}
          </Text>
        )}
        {title}
      </Text>
      <Stack gap="xs" flex={1}>
        {children}
      </Stack>
      <Group gap="xs" justify="flex-end">
        {buttons}
      </Group>
    </Stack>
  );
}
