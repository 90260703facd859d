import { join } from 'node:path';
import {
  app,
  BrowserWindow,
  nativeTheme,
  screen,
  type BrowserWindowConstructorOptions,
  type WebPreferences,
} from 'electron';
import type { Preferences } from './preferences';
import { reachableBounds } from './window-bounds';

export const iconPath = (name: string) => join(app.getAppPath(), 'resources', 'icons', `${name}.png`);

export const windowOptions = (webPreferences: WebPreferences): BrowserWindowConstructorOptions => ({
  minWidth: 360,
  minHeight: 480,
  title: 'Wirebench',
  // Elsewhere the icon is the program file's.
  ...(process.platform === 'linux' && { icon: iconPath('window') }),
  backgroundColor: nativeTheme.shouldUseDarkColors ? '#191a1f' : '#ffffff',
  webPreferences: {
    ...webPreferences,
    sandbox: true,
    contextIsolation: true,
    nodeIntegration: false,
    spellcheck: false,
  },
});

export function createWindow(preferences: Preferences): BrowserWindow {
  const { bounds, maximized } = preferences.values;
  const screens = screen.getAllDisplays().map(({ workArea }) => workArea);
  const { width, height } = screen.getPrimaryDisplay().workArea;
  const window = new BrowserWindow({
    ...(reachableBounds(bounds, screens) ?? { width: Math.min(1280, width), height: Math.min(800, height) }),
    ...windowOptions({ preload: join(app.getAppPath(), 'out', 'preload', 'index.cjs') }),
  });
  if (maximized) window.maximize();

  const remember = () =>
    window.isDestroyed() || preferences.set({ bounds: window.getNormalBounds(), maximized: window.isMaximized() });
  window.on('close', remember).on('session-end', remember);
  app.on('before-quit', remember);
  return window;
}

export function bringToFront(window: BrowserWindow): void {
  if (window.isDestroyed()) return;
  if (window.isMinimized()) window.restore();
  window.show();
}
