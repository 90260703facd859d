import Module from 'node:module';
import { join } from 'node:path';
import { app, Menu } from 'electron';
import { askBeforeDiscarding } from './unsaved-work';
import type { LaunchOptions } from './launch-options';
import { Preferences } from './preferences';
import { bringToFront, createWindow } from './window';

/** The project's types are those of Node 20; Electron carries a later one. */
interface NewerModule {
  enableCompileCache(folder: string): void;
}

/** The window comes up first, so that Chromium starts its other processes while the core is loaded. */
export async function runDesktop(options: LaunchOptions): Promise<void> {
  (Module as unknown as NewerModule).enableCompileCache(join(app.getPath('userData'), 'Node Cache'));
  Menu.setApplicationMenu(null);
  app.on('browser-window-created', (_event, created) => askBeforeDiscarding(created));
  const preferences = new Preferences(join(app.getPath('userData'), 'desktop.json'));

  await app.whenReady();
  const window = createWindow(preferences);
  app.on('second-instance', () => bringToFront(window));
  app.on('activate', () => bringToFront(window));

  const { startHost } = await import('./host');
  await startHost({ options, preferences, window });
}
