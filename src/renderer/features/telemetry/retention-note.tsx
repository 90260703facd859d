import { Anchor, Text } from '@mantine/core';
import { Link } from 'react-router';
import { useApi } from '../../api/queries';
import { formatCount, plural } from '../../ui/format';
import { OnlyFor } from '../../ui/only-for';

export function RetentionNote() {
  const { data } = useApi('GET telemetry');
  if (!data) return null;
  return (
    <Text size="xs" c="dimmed">
      History is kept for {plural(data.keepDays, 'day')}, up to {formatCount(data.keepMegabytes)} MB.{' '}
      <OnlyFor access="admin">
        <Anchor component={Link} to="/admin/settings?section=telemetry" inherit underline="always">
          Change
        </Anchor>
      </OnlyFor>
    </Text>
  );
}
