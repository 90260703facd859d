import { Menu, Tray, type BrowserWindow } from 'electron';
import type { Core } from '@core/core';
import { bringToFront, iconPath } from './window';

const REFRESH_MS = 5000;

function describeBroker({ services: { broker } }: Core): string {
  const { running, host, port } = broker.summary();
  return running ? `Broker at ${host}:${port}` : 'The broker is not running';
}

/** Shows the tray icon. The returned function takes it away. */
export function showTray(window: BrowserWindow, core: () => Core): () => void {
  // macOS recolours an image whose name ends in "Template" to suit the menu bar.
  const tray = new Tray(iconPath(process.platform === 'darwin' ? 'trayTemplate' : 'tray'));
  const open = () => bringToFront(window);
  let shown = '';
  function refresh() {
    const status = describeBroker(core());
    if (status === shown) return;
    shown = status;
    tray.setToolTip(`Wirebench\n${status}`);
    tray.setContextMenu(
      Menu.buildFromTemplate([
        { label: 'Open Wirebench', click: open },
        { label: status, enabled: false },
        { type: 'separator' },
        { role: 'quit' },
      ]),
    );
  }
  refresh();
  const refreshing = setInterval(refresh, REFRESH_MS).unref();
  // On macOS a click opens the menu.
  if (process.platform !== 'darwin') tray.on('click', open);
  return () => {
    clearInterval(refreshing);
    tray.destroy();
  };
}
