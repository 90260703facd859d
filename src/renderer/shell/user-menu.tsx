import { ActionIcon, Menu } from '@mantine/core';
import { IconKey, IconLogout, IconUserCircle } from '@tabler/icons-react';
import { Link } from 'react-router';
import { signOut } from '../api/sign-out';
import { useAuthStatus } from '../api/queries';
import { attempt } from '../ui/toasts';

export function UserMenu() {
  const user = useAuthStatus().data?.user;
  return (
    <Menu>
      <Menu.Target>
        <ActionIcon size="lg" aria-label="Account">
          <IconUserCircle size={19} />
        </ActionIcon>
      </Menu.Target>
      <Menu.Dropdown>
        <Menu.Label>{user?.username}</Menu.Label>
        <Menu.Item component={Link} to="/password" leftSection={<IconKey size={14} />}>
          Change password
        </Menu.Item>
        <Menu.Item leftSection={<IconLogout size={14} />} onClick={() => attempt(signOut)}>
          Sign out
        </Menu.Item>
      </Menu.Dropdown>
    </Menu>
  );
}
