import { Alert, Button, Code, Text } from '@mantine/core';
import { Link } from 'react-router';
import type { ProfileStatus } from '@shared/profile/profile';
import { api } from '../../../api/client';
import { refresh } from '../../../api/queries';
import { useCan } from '../../../api/use-can';
import { attempt } from '../../../ui/toasts';
import { useSubmit } from '../../../ui/use-submit';
import { definitionEditorPath } from '../../definitions';

/** Why hand-written entities may be missing, and what to do about it. */
export function ProfileNote({ definition, status: { state, message } }: { definition: string; status: ProfileStatus }) {
  const agree = useSubmit({
    mutationFn: () =>
      attempt(async () => {
        await api('POST devicedefinitions/:name/profile', { params: { name: definition } });
        await refresh('devices');
      }),
  });
  const isAdmin = useCan('admin');
  if (state === 'ready') return null;
  if (!isAdmin && state !== 'resolving') {
    return (
      <Text size="sm" c="dimmed" role="status">
        Some entities may be missing here, until an admin has had ESPHome read its definition.
      </Text>
    );
  }
  if (state === 'needs-consent') {
    return (
      <Alert color="yellow" py="xs" title={`Do you trust the definition ${definition}?`}>
        {message}
        <Button display="block" mt="xs" size="xs" loading={agree.isPending} onClick={() => agree.mutate()}>
          Let ESPHome run it
        </Button>
      </Alert>
    );
  }
  if (state === 'refused') {
    return (
      <Alert color="orange" py="xs" title="ESPHome refuses its definition, so entities may be missing here">
        <Code block mah={160} tabIndex={0}>
          {message}
        </Code>
        <Button mt="xs" size="xs" variant="default" component={Link} to={definitionEditorPath(definition)}>
          Mend the definition
        </Button>
      </Alert>
    );
  }
  return (
    <Text size="sm" c="dimmed" role="status">
      {state === 'resolving'
        ? 'ESPHome is reading its definition, and may find more entities.'
        : `Hand-written entities are listed once ESPHome has read its definition. ${message}`}
    </Text>
  );
}
