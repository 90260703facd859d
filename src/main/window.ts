import { join } from 'node:path';
import { app, BrowserWindow, dialog, nativeTheme } from 'electron';

export function createWindow(): BrowserWindow {
  const window = new BrowserWindow({
    width: 1280,
    height: 800,
    minWidth: 360,
    minHeight: 480,
    title: 'Wirebench',
    autoHideMenuBar: true,
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#191a1f' : '#ffffff',
    webPreferences: {
      preload: join(app.getAppPath(), 'out', 'preload', 'index.cjs'),
      sandbox: true,
      contextIsolation: true,
      nodeIntegration: false,
      spellcheck: false,
    },
  });
  // Electron would otherwise refuse to close without a word.
  window.webContents.on('will-prevent-unload', (event) => {
    const answer = dialog.showMessageBoxSync(window, {
      type: 'question',
      message: 'Are you sure you want to leave?',
      detail: 'All unsaved changes will be lost',
      buttons: ['Keep editing', 'Discard'],
      cancelId: 0,
    });
    if (answer === 1) event.preventDefault();
  });
  return window;
}
