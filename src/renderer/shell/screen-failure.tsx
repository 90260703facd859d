import { Button } from '@mantine/core';
import { IconAlertTriangle } from '@tabler/icons-react';
import { useRouteError } from 'react-router';
import { messageOf } from '@shared/api/errors';
import { EmptyState } from '../ui/empty-state';

export function ScreenFailure() {
  return (
    <EmptyState icon={IconAlertTriangle} title="This screen could not be shown" hint={messageOf(useRouteError())}>
      <Button onClick={() => location.reload()}>Reload</Button>
    </EmptyState>
  );
}
