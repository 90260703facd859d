import { Text } from '@mantine/core';
import { Age } from '../../ui/age';

export function LastKeepAlive({ time }: { time?: number }) {
  return time === undefined ? (
    <Text span inherit c="dimmed">
      Never
    </Text>
  ) : (
    <Age time={time} />
  );
}
