import { Button, Group } from '@mantine/core';
import { IconLock } from '@tabler/icons-react';
import { Link } from 'react-router';
import { signOut } from '../api/sign-out';
import { EmptyState } from '../ui/empty-state';
import { attempt } from '../ui/toasts';
import { AdminShell } from './admin-shell';
import { SignedIn } from './signed-in';

export function AdminGate() {
  return (
    <SignedIn>
      {(user) =>
        user.admin ? (
          <AdminShell />
        ) : (
          <EmptyState
            icon={IconLock}
            title="This area is for admins"
            hint={`You are signed in as ${user.username}, in the group “${user.type}”. An admin can change that.`}
          >
            <Group gap="xs">
              <Button variant="default" component={Link} to="/password">
                Change password
              </Button>
              <Button onClick={() => attempt(signOut)}>Sign out</Button>
            </Group>
          </EmptyState>
        )
      }
    </SignedIn>
  );
}
