import { Alert, Button, Group, Stack, Text } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import type { AssistantStatus } from '@shared/assistant/protocol';
import { api } from '../../api/client';
import { useApi } from '../../api/queries';
import { ErrorAlert } from '../../ui/error-alert';
import { Remote } from '../../ui/remote';
import { SectionCard } from '../../ui/section-card';
import { SetupHelp } from './setup-help';

function ConnectionTest({ model, address }: NonNullable<AssistantStatus['connection']>) {
  const test = useMutation({ mutationFn: () => api('POST assistants/test') });
  return (
    <>
      <Group justify="space-between">
        <Text size="sm" style={{ overflowWrap: 'anywhere' }}>
          As saved: <span className="mono">{model}</span> at <span className="mono">{address}</span>
        </Text>
        <Button variant="default" loading={test.isPending} onClick={() => test.mutate()}>
          Test the connection
        </Button>
      </Group>
      {test.error && <ErrorAlert error={test.error} prefix="" />}
      {test.data && (
        <Alert color="teal" py="xs">
          {test.data.model} answered in {(test.data.milliseconds / 1000).toFixed(1)} s.
        </Alert>
      )}
    </>
  );
}

export default function ConnectionPanel() {
  return (
    <SectionCard title="Connection">
      <Remote query={useApi('GET assistants')}>
        {({ connection, overrides }) => (
          <Stack gap="sm">
            {overrides.length > 0 && (
              <Text size="sm" c="orange">
                The environment overrides these settings: {overrides.join(', ')}.
              </Text>
            )}
            {connection ? <ConnectionTest key={JSON.stringify(connection)} {...connection} /> : <SetupHelp />}
          </Stack>
        )}
      </Remote>
    </SectionCard>
  );
}
