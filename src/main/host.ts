import { app, BrowserWindow, dialog } from 'electron';
import type { Logger } from 'pino';
import { z } from 'zod';
import type { Core } from '@core/core';
import { messageOf } from '@shared/api/errors';
import { CHOOSE_FOLDER_CHANNEL } from '@shared/hosts/desktop';
import { tell } from './ask';
import { watchFlashes } from './flash-watch';
import { serveStation } from './flashing';
import { HubWindow } from './hub/hub-window';
import { checkedIpc } from './ipc';
import { addContextMenu, setApplicationMenu } from './menu';
import { openCore, type Shell } from './open-core';
import { watchPageHealth } from './page-health';
import { guardQuitting } from './quitting';
import { showTray } from './tray';
import { leavePage } from './unsaved-work';
import { bringToFront } from './window';

/** The data folder could not be opened, and the user gave up. */
const EXIT_NO_DATA = 3;

/** Until there is an admin, every way leads to making one. */
function pageFor(path: string, { services: { auth } }: Core): string {
  return auth.needsSetup ? `/setup#${auth.setupKey}` : path;
}

/** Said once for each change, since scripts and the remembered sign-in go by the address. */
function noteChangeOfPort({ options, preferences, window }: Shell, { url, services }: Core): void {
  const port = Number(new URL(url).port || 80);
  const lastPort = preferences.values.port;
  if (options.port === 0 || port === lastPort) return;
  preferences.set({ port });
  if (port === options.port) return;
  const message = `Port ${options.port} is in use by another program`;
  services.log.warn({ url }, message);
  const detail = `Wirebench runs at ${url} instead. Boards are not affected. Scripts need the new address, and you may have to sign in again.`;
  void tell(window, 'info', message, detail);
}

/** Electron's own error box would stop this process, and the broker with it, until someone pressed OK. */
function reportStrayErrors(window: BrowserWindow, log: Logger): void {
  process.on('unhandledRejection', (err) => log.error({ err }, 'A failure was not handled'));
  let isTelling = false;
  process.on('uncaughtException', (error) => {
    if (isTelling || window.isDestroyed()) return;
    isTelling = true;
    const detail = `${messageOf(error)}\n\nAll that was saved is safe. If something stops working, restart Wirebench. The Help menu has the log.`;
    void tell(window, 'error', 'Wirebench met an unexpected error', detail).then(() => (isTelling = false));
  });
}

/** Runs the core behind the window, and gives the window its menus and manners. */
export async function startHost(shell: Shell): Promise<void> {
  const { options, preferences, window, page } = shell;
  // Restored data may have no admin, and only this process knows the key that makes one.
  const running = await openCore(shell, (core) => core.services.auth.needsSetup && go('/admin'));
  if (!running) return app.exit(EXIT_NO_DATA);
  if (window.isDestroyed()) return running.close();
  const core = () => running.core;
  if (!page.origin || core().services.auth.needsSetup) page.begin(core().url, pageFor('/admin', core()));
  const origin = page.origin!;
  const { log } = core().services;
  reportStrayErrors(window, log);

  function go(path: string) {
    bringToFront(window);
    leavePage(window, () => page.load(pageFor(path, core())));
  }

  let hub: HubWindow | undefined;
  const hubWindow = () => (hub ??= new HubWindow(preferences, window));
  const station = serveStation(checkedIpc(origin), core);
  checkedIpc(origin)(CHOOSE_FOLDER_CHANNEL, z.undefined(), async (_nothing, sender) => {
    const parent = BrowserWindow.fromWebContents(sender) ?? window;
    return (await dialog.showOpenDialog(parent, { properties: ['openDirectory'] })).filePaths[0];
  });

  function attendTo(attended: BrowserWindow) {
    addContextMenu(attended);
    watchPageHealth(attended, () => hub?.startOf(attended) ?? `${origin}/admin`, log);
  }
  attendTo(window);
  app.on('browser-window-created', (_event, created) => attendTo(created));

  const keepsInTray = preferences.values.keepInTray === true;
  let hideTray = keepsInTray ? showTray(window, core) : undefined;
  function keepInTray(on: boolean) {
    preferences.set({ keepInTray: on });
    hideTray?.();
    hideTray = on ? showTray(window, core) : undefined;
    if (!on) bringToFront(window);
  }
  setApplicationMenu({ window, core, go, keepsInTray, keepInTray, connectToHub: () => hubWindow().askForAddress() });

  guardQuitting({
    window,
    workUnderWay: watchFlashes(window, station, core),
    // On macOS an app outlives its window, in the Dock.
    staysRunning: () => hideTray !== undefined || hub?.isOpen === true || process.platform === 'darwin',
    // A flash that is cut short still needs the core, to be logged.
    shutDown: () => station.close().finally(running.close),
  });
  noteChangeOfPort(shell, core());
  const address = options.hub ?? (preferences.values.isAtHub ? preferences.values.hub : undefined);
  if (address) hubWindow().connect(address);
}
