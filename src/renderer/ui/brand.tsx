import { Group, Text } from '@mantine/core';
import logo from './logo.svg';

export function Brand({ size = 24 }: { size?: number }) {
  return (
    <Group gap={size / 3} wrap="nowrap">
      <img src={logo} width={size} height={size} alt="" />
      <Text span fw={650} fz={size * 0.64} c="var(--mantine-color-text)">
        Wirebench
      </Text>
    </Group>
  );
}
