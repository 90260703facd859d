import { Badge, Button, Group, Kbd, NativeSelect, useComputedColorScheme, useMantineColorScheme } from '@mantine/core';
import { useOs } from '@mantine/hooks';
import { spotlight } from '@mantine/spotlight';
import { IconCommand, IconMoon, IconSun } from '@tabler/icons-react';
import { Link } from 'react-router';
import { useBusStatus } from '../api/live-bus';
import { useCan } from '../api/use-can';
import { Brand } from '../ui/brand';
import { IconButton } from '../ui/icon-button';
import { useSearchScopeStore } from '../ui/search-scope';
import { SearchBox } from './search-box';
import classes from './shell.module.css';
import { useShellParts } from './use-screens';
import { useMenuState, useWorkspace } from './use-workspace';
import { UserMenu } from './user-menu';

export function TopBar() {
  const hasScreens = useCan('viewDevices');
  const { plural } = useSearchScopeStore();
  const { available, current } = useWorkspace();
  const lost = useBusStatus((status) => status.lost);
  const dark = useComputedColorScheme('light') === 'dark';
  const { setColorScheme } = useMantineColorScheme();
  const shortcut = useOs() === 'macos' ? '⌘ K' : 'Ctrl K';
  const items = useShellParts('topBarItems');
  return (
    <header className={classes.topBar}>
      <Link to="/admin" className={classes.brand} aria-label="Wirebench">
        <Brand />
      </Link>
      {plural && <SearchBox key={plural} plural={plural} />}
      <Group gap={4} ml="auto" wrap="nowrap">
        {lost && (
          <Badge color="red" role="status">
            Reconnecting…
          </Badge>
        )}
        {available.length > 1 && (
          <NativeSelect
            size="xs"
            maw={140}
            aria-label="Workspace"
            data={available.map(({ id, label }) => ({ value: id, label: label || id }))}
            value={current?.id}
            onChange={(event) => useMenuState.setState({ workspace: event.currentTarget.value })}
          />
        )}
        {hasScreens && (
          <>
            <Button
              variant="subtle"
              color="gray"
              fw={400}
              visibleFrom="sm"
              rightSection={<Kbd size="xs">{shortcut}</Kbd>}
              onClick={spotlight.open}
            >
              Go to
            </Button>
            <IconButton size="lg" hiddenFrom="sm" label="Go to" icon={IconCommand} onClick={spotlight.open} />
            {items.map(({ Part, key }) => (
              <Part key={key} />
            ))}
          </>
        )}
        <IconButton
          size="lg"
          label={dark ? 'Light theme' : 'Dark theme'}
          icon={dark ? IconSun : IconMoon}
          onClick={() => setColorScheme(dark ? 'light' : 'dark')}
        />
        <UserMenu />
      </Group>
    </header>
  );
}
