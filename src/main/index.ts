import { join } from 'node:path';
import { app, type BrowserWindow } from 'electron';
import type { Core } from '@core/core';
import { defaultDataFolder } from '@core/paths/default-data-folder';
import { serveStation } from './flashing';
import { harden, keepSpellingOffline } from './hardening';
import { checkedIpc } from './ipc';
import { openCore } from './open-core';
import { createWindow } from './window';

let window: BrowserWindow | undefined;

/** Under `npm run dev` the page comes from Vite, which passes API calls on to the core. */
const originOf = (core: Core) => (!app.isPackaged && process.env.ELECTRON_RENDERER_URL) || core.url;

function showFirstPage(core: Core): void {
  const { needsSetup, setupKey } = core.services.auth;
  void window?.loadURL(originOf(core) + (needsSetup ? `/setup#${setupKey}` : '/admin'));
}

function bringToFront(): void {
  if (window?.isMinimized()) window.restore();
  window?.show();
}

async function run(): Promise<void> {
  // Restored data may have no admin, and only this process knows the key that makes one.
  const running = await openCore(defaultDataFolder(), (core) => core.services.auth.needsSetup && showFirstPage(core));
  if (!running) return app.quit();
  const origin = originOf(running.core);
  harden(origin);
  const station = serveStation(checkedIpc(origin), () => running.core);
  app.once('will-quit', (event) => {
    event.preventDefault();
    // A flash that is cut short still needs the core, to be logged.
    void station
      .close()
      .then(running.close)
      .finally(() => app.quit());
  });

  window = createWindow();
  window.on('closed', () => app.quit());
  showFirstPage(running.core);
}

// Each data folder gets a browser profile of its own, and with it its own single instance.
if (process.env.WIREBENCH_DATA) app.setPath('userData', join(defaultDataFolder(), 'cache', 'profile'));
app.on('second-instance', bringToFront);
keepSpellingOffline();

if (app.requestSingleInstanceLock()) {
  void app.whenReady().then(run);
} else {
  console.log('Wirebench is already running; its window has been brought to the front.');
  app.quit();
}
