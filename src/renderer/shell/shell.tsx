import { ActionIcon, Button, Modal } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import { IconMenu2 } from '@tabler/icons-react';
import { Suspense, type ReactNode } from 'react';
import { useTopic } from '../api/live-bus';
import { notificationsOf, refresh, useAuthStatus } from '../api/queries';
import { useContributions } from '../ui-feature';
import { Loading } from '../ui/loading';
import { Palette } from './palette';
import classes from './shell.module.css';
import { SideMenu } from './side-menu';
import { TopBar } from './top-bar';

/** The top bar and the menu around a screen. What features add to it is for admins. */
export function Shell({ children }: { children: ReactNode }) {
  const isAdmin = useAuthStatus().data?.user?.admin;
  const [menuOpen, menu] = useDisclosure();
  const overlays = useContributions('overlays');
  const sidePanels = useContributions('sidePanels');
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
        <Suspense fallback={<Loading />}>{children}</Suspense>
      </main>
      {isAdmin &&
        [...sidePanels, ...overlays].map((Part, at) => (
          <Suspense key={at}>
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
      {isAdmin && <Palette />}
    </div>
  );
}
