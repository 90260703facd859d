import { Alert, Button, Group } from '@mantine/core';
import { IconAlertCircle } from '@tabler/icons-react';
import { messageOf } from '@shared/api/errors';

export function ErrorAlert({
  error,
  prefix = 'Error: ',
  onRetry,
}: {
  error: unknown;
  prefix?: string;
  onRetry?(): void;
}) {
  return (
    <Alert color="red" icon={<IconAlertCircle size={18} />} py="xs" style={{ flex: 'none' }}>
      <Group justify="space-between" wrap="nowrap">
        <span style={{ overflowWrap: 'anywhere', whiteSpace: 'pre-wrap' }}>{prefix + messageOf(error)}</span>
        {onRetry && (
          <Button variant="default" onClick={onRetry} flex="none">
            Try again
          </Button>
        )}
      </Group>
    </Alert>
  );
}
