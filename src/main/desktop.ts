import { join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { app, ipcMain, Menu } from 'electron';
import { tuneHeap } from '@core/tune-heap';
import { startEarlyServer } from '@core/http/early-server';
import { CORE_CHANNEL } from '@shared/hosts/desktop';
import { withCodeCache } from './code-cache';
import { httpOptionsOf, type LaunchOptions } from './launch-options';
import { OwnPage } from './own-page';
import { Preferences } from './preferences';
import { askBeforeDiscarding } from './unsaved-work';
import { bringToFront, createWindow } from './window';

/** Much of the start is code that runs only once, and what it makes stays. V8 would optimise the one and keep copying the other. */
const QUICK_START_FLAGS = ['--invocation-count-for-maglev=5000', '--semi-space-growth-factor=16'];
/** At most, should the page be broken. */
const PAGE_HEAD_START_MS = 500;
/** By then the first screen is drawn, so the bytecode holds all that a start needs. */
const SAVE_BYTECODE_AFTER_MS = 2000;

/** The window and its page come first, so that Chromium's other processes work while this one loads the core. */
export async function runDesktop(options: LaunchOptions): Promise<void> {
  Menu.setApplicationMenu(null);
  app.on('browser-window-created', (_event, created) => askBeforeDiscarding(created));
  const preferences = new Preferences(join(app.getPath('userData'), 'desktop.json'));
  // If it cannot listen, nor can the core, which then says why.
  const starting = startEarlyServer(httpOptionsOf(options), app.getAppPath()).catch(() => undefined);

  const [early] = await Promise.all([starting, app.whenReady()]);
  const window = createWindow(preferences);
  app.on('second-instance', () => bringToFront(window));
  app.on('activate', () => bringToFront(window));
  const page = new OwnPage(window);
  if (early) page.begin(early.url, '/admin');

  let markRunning!: () => void;
  const running = new Promise<void>((resolve) => (markRunning = resolve));
  // The page's requests pass through this thread, even for files that are cached, and loading the core blocks it.
  await new Promise<void>((pageHasItsFiles) => {
    setTimeout(pageHasItsFiles, early ? PAGE_HEAD_START_MS : 0);
    ipcMain.handle(CORE_CHANNEL, () => {
      pageHasItsFiles();
      return running;
    });
  });

  // Bytecode fits only the flags that it was saved with, so all are set first.
  tuneHeap();
  for (const flag of QUICK_START_FLAGS) setFlagsFromString(flag);
  const cacheFolder = join(app.getPath('userData'), 'Node Cache');
  const { loaded, save } = await withCodeCache(import.meta.dirname, cacheFolder, () => import('./host'));
  await loaded.startHost({ options, preferences, window, page, early });
  markRunning();
  setTimeout(save, SAVE_BYTECODE_AFTER_MS);
  process.once('exit', save);
}
