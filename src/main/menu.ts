import { BrowserWindow, Menu, shell, type MenuItemConstructorOptions as Item, type WebContents } from 'electron';
import type { Core } from '@core/core';
import { logFolderOf } from '@core/log';
import { messageOf } from '@shared/api/errors';
import { tell } from './ask';
import { openPath, saveSupportBundle, showAbout, showNotices } from './help';
import { leavePage } from './unsaved-work';

const IS_MAC = process.platform === 'darwin';
const LINE: Item = { type: 'separator' };

interface MenuParts {
  window: BrowserWindow;
  core(): Core;
  go(path: string): void;
  keepsInTray: boolean;
  keepInTray(on: boolean): void;
  connectToHub(): void;
}

export function setApplicationMenu({ window, core, go, keepsInTray, keepInTray, connectToHub }: MenuParts): void {
  const item = (label: string, work: () => unknown, accelerator?: string): Item => ({
    label,
    accelerator,
    click: () =>
      void Promise.resolve()
        .then(work)
        .catch((error: unknown) => tell(window, 'error', `"${label}" failed`, messageOf(error))),
  });
  const onPage = (work: (page: WebContents) => void) => () => {
    const focused = BrowserWindow.getFocusedWindow() ?? window;
    leavePage(focused, () => work(focused.webContents));
  };
  const dataFolder = () => core().services.paths.data;

  const about = item('About Wirebench', () => showAbout(window, core()));
  const settings = item('Settings', () => go('/admin/settings'), 'CmdOrCtrl+,');
  const macAppMenu: Item = {
    label: 'Wirebench',
    submenu: [
      about,
      LINE,
      settings,
      LINE,
      { role: 'services' },
      LINE,
      { role: 'hide' },
      { role: 'hideOthers' },
      { role: 'unhide' },
      LINE,
      { role: 'quit' },
    ],
  };
  const file: Item[] = [
    item('Connect to a Hub…', connectToHub),
    LINE,
    item('Open in the Browser', () => shell.openExternal(`${core().url}/admin`)),
    item('Show the Data Folder', () => openPath(dataFolder())),
    LINE,
    {
      label: `Keep Running in the ${IS_MAC ? 'Menu Bar' : 'Tray'}`,
      type: 'checkbox',
      checked: keepsInTray,
      click: ({ checked }) => keepInTray(checked),
    },
    ...(IS_MAC ? [] : [settings]),
    LINE,
    { role: 'close' },
    ...(IS_MAC ? [] : [{ role: 'quit' } as const]),
  ];
  const view: Item[] = [
    item(
      'Back',
      onPage((page) => page.navigationHistory.goBack()),
      IS_MAC ? 'Cmd+[' : 'Alt+Left',
    ),
    item(
      'Forward',
      onPage((page) => page.navigationHistory.goForward()),
      IS_MAC ? 'Cmd+]' : 'Alt+Right',
    ),
    item('Go to the Start', () => go('/admin'), IS_MAC ? 'Cmd+Shift+H' : 'Alt+Home'),
    item(
      'Reload',
      onPage((page) => page.reload()),
      'CmdOrCtrl+R',
    ),
    LINE,
    { role: 'resetZoom' },
    { role: 'zoomIn' },
    { role: 'zoomOut' },
    LINE,
    { role: 'togglefullscreen' },
    // Users write pages of their own.
    { role: 'toggleDevTools' },
  ];
  const help: Item[] = [
    item('Get Started', () => go('/admin/start')),
    LINE,
    item('Show the Log Files', () => openPath(logFolderOf(dataFolder()))),
    item('Save a Support Bundle…', () => saveSupportBundle(window, core())),
    LINE,
    item('Licences', showNotices),
    ...(IS_MAC ? [] : [about]),
  ];

  Menu.setApplicationMenu(
    Menu.buildFromTemplate([
      ...(IS_MAC ? [macAppMenu] : []),
      { role: 'fileMenu', submenu: file },
      { role: 'editMenu' },
      { role: 'viewMenu', submenu: view },
      ...(IS_MAC ? [{ role: 'windowMenu' } as const] : []),
      { role: 'help', submenu: help },
    ]),
  );
}

/** Electron has no menu for the right mouse button unless it is given one. */
export function addContextMenu(window: BrowserWindow): void {
  window.webContents.on('context-menu', (_event, { isEditable, selectionText, editFlags }) => {
    const copy: Item = { role: 'copy', enabled: editFlags.canCopy };
    const editing: Item[] = [
      { role: 'cut', enabled: editFlags.canCut },
      copy,
      { role: 'paste', enabled: editFlags.canPaste },
      LINE,
      { role: 'selectAll' },
    ];
    if (isEditable || selectionText) Menu.buildFromTemplate(isEditable ? editing : [copy]).popup({ window });
  });
}
