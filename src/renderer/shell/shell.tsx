import { ActionIcon, Button, Modal } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import { IconMenu2 } from '@tabler/icons-react';
import { Suspense, type ReactNode } from 'react';
import { useTopic } from '../api/live-bus';
import { notificationsOf, refresh } from '../api/queries';
import { useCan } from '../api/use-can';
import { Loading } from '../ui/loading';
import { Palette } from './palette';
import { ScreenTabs } from './screen-tabs';
import classes from './shell.module.css';
import { SideMenu } from './side-menu';
import { TopBar } from './top-bar';
import { useShellParts } from './use-screens';

/** The top bar and the menu around a screen. */
export function Shell({ children }: { children: ReactNode }) {
  const hasScreens = useCan('viewDevices');
  const [menuOpen, menu] = useDisclosure();
  const overlays = useShellParts('overlays');
  const sidePanels = useShellParts('sidePanels');
  // The user's group decides which workspaces there are.
  useTopic(notificationsOf('groups'), (messages) => messages.length > 0 && refresh('auth/status'));
  return (
    <div className={classes.shell}>
      <a href="#screen" className={classes.skip}>
        Skip to the content
      </a>
      <TopBar />
      <div className={classes.side}>
        <SideMenu />
      </div>
      <main id="screen" tabIndex={-1} className={classes.main}>
        <ScreenTabs />
        <Suspense fallback={<Loading />}>{children}</Suspense>
      </main>
      {[...sidePanels, ...overlays].map(({ Part, key }) => (
        <Suspense key={key}>
          <Part />
        </Suspense>
      ))}
      <ActionIcon
        hiddenFrom="sm"
        className={classes.floating}
        variant="filled"
        color="indigo"
        size={46}
        radius="xl"
        aria-label="Open the menu"
        onClick={menu.open}
      >
        <IconMenu2 size={20} />
      </ActionIcon>
      <Modal opened={menuOpen} onClose={menu.close} title="Menu" withCloseButton={false}>
        <SideMenu onChoose={menu.close} />
        <Button fullWidth size="sm" variant="default" pos="sticky" bottom={12} onClick={menu.close}>
          Close
        </Button>
      </Modal>
      {hasScreens && <Palette />}
    </div>
  );
}
