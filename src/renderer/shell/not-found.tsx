import { Button } from '@mantine/core';
import { useDocumentTitle } from '@mantine/hooks';
import { IconMapOff } from '@tabler/icons-react';
import { Link } from 'react-router';
import { EmptyState } from '../ui/empty-state';

export function NotFound() {
  useDocumentTitle('Page not found · Wirebench');
  return (
    <EmptyState icon={IconMapOff} title="404 - Page Not Found." hint="Nothing lives at this address.">
      <Button component={Link} to="/admin">
        Go to the workbench
      </Button>
    </EmptyState>
  );
}
