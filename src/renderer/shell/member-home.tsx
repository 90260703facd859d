import { Button, Group } from '@mantine/core';
import { IconLayout, IconLock } from '@tabler/icons-react';
import { Link, useMatch } from 'react-router';
import { labelOf } from '@shared/entities/description';
import type { SignedInUser } from '@shared/accounts/session';
import { useApi } from '../api/queries';
import { signOut } from '../api/sign-out';
import { EmptyState } from '../ui/empty-state';
import { attempt } from '../ui/toasts';

/** In place of a screen that is closed to the user, and where someone with no permission lands after signing in. */
export function MemberHome({ user }: { user: SignedInUser }) {
  const pages = useApi('GET pagelinks').data ?? [];
  const next = pages.length > 0 ? 'These pages are open to you.' : 'An admin can change that.';
  const hasScreens = user.permissions.length > 0;
  const isHome = useMatch('/admin') && pages.length > 0;
  return (
    <EmptyState
      icon={isHome ? IconLayout : IconLock}
      title={isHome ? 'Welcome' : hasScreens ? 'This area is closed to your group' : 'This area is for admins'}
      hint={`You are signed in as ${user.username}, in the group “${user.type}”. ${next}`}
    >
      {pages.length > 0 && (
        <Group component="nav" aria-label="Your pages" gap="xs" justify="center" maw={640} mb="lg">
          {pages.map(({ name, route }) => (
            <Button key={name} variant="light" component={Link} to={route} leftSection={<IconLayout size={14} />}>
              {labelOf(name)}
            </Button>
          ))}
        </Group>
      )}
      <Group gap="xs">
        <Button variant="default" component={Link} to={hasScreens ? '/admin' : '/password'}>
          {hasScreens ? 'Go to your first screen' : 'Change password'}
        </Button>
        <Button onClick={() => attempt(signOut)}>Sign out</Button>
      </Group>
    </EmptyState>
  );
}
